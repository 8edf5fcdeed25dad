import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { withFileSource } from "../../file-source.js";
import { readLayout } from "../../formats/layout.js";
import type { BuildOptions, Engine, Program, Recipe } from "../engine.js";
import { obtainBun } from "./obtain.js";
import { BUN_OPTIONS, buildFlags } from "./options.js";
import { bunSubject } from "./subject.js";

/** Fixed, because the name is embedded in the executable. */
const OUTPUT_NAME = "app";

function recipe(bun: string, program: Program, options: BuildOptions): Recipe {
  const args = ["build", ...buildFlags(program, options), `./${program.entry}`];
  return {
    key: args,
    build: ({ outputFolder, step }) =>
      step({ executable: bun, args: [...args, `--outfile=${join(outputFolder, OUTPUT_NAME)}`], environment: {} }, [
        "bun",
        ...args,
        `--outfile=${OUTPUT_NAME}`,
      ]),
    async open(folder) {
      const executable = join(folder, OUTPUT_NAME);
      return bunSubject({ executable, args: [], environment: {} }, withFileSource(executable, readLayout));
    },
  };
}

export const bunEngine: Engine = {
  name: "bun",
  versions: "a release, canary, range or dist-tag on npm, or ./path to a local build",
  options: BUN_OPTIONS,
  async obtain(wanted, events) {
    const { executable, version, revision, sha256, isWrapper } = await obtainBun(wanted ?? "latest", events);
    return {
      record: { name: "bun", version, revision, sha256 },
      identity: isWrapper ? randomUUID() : sha256,
      sourceCommand: (program) => ({
        executable,
        // Left alone, Bun would download the packages that it misses, and keep a cache of large sources.
        args: ["--no-install", join(program.root, program.entry)],
        environment: { BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" },
      }),
      recipe: (program, options) => recipe(executable, program, options),
    };
  },
};
