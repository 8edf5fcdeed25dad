import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { withFileSource } from "../../file-source.js";
import { readLayout } from "../../formats/layout.js";
import type { BuildSpec, Engine, Program, Recipe } from "../engine.js";
import { cachedBunVersions, type ObtainedBun, obtainBun } from "./obtain.js";
import { BUN_OPTIONS, buildFlags, runtimeSwitches } from "./options.js";
import { bunSubject } from "./subject.js";

/** Fixed, because the name is embedded in the executable. */
const OUTPUT_NAME = "app";

async function recipe(bun: ObtainedBun, program: Program, { options, flags }: BuildSpec): Promise<Recipe> {
  const environment = await runtimeSwitches(bun, options);
  const args = ["build", ...buildFlags(program, options), ...flags, `./${program.entry}`];
  return {
    key: args,
    usesCache: !options.has("no-bytecode"),
    build: ({ outputFolder, step }) =>
      step(
        {
          executable: bun.executable,
          args: [...args, `--outfile=${join(outputFolder, OUTPUT_NAME)}`],
          environment: {},
        },
        ["bun", ...args, `--outfile=${OUTPUT_NAME}`],
      ),
    async open(folder) {
      const executable = join(folder, OUTPUT_NAME);
      return bunSubject({ executable, args: [], environment }, withFileSource(executable, readLayout));
    },
  };
}

export const bunEngine: Engine = {
  name: "bun",
  versions: "a release, canary, range or dist-tag on npm, or ./path to a local build",
  options: BUN_OPTIONS,
  sweep: ["no-bytecode", "minify"],
  forecast: async (version) => ({
    needsDownload: !version?.includes("/") && !(await cachedBunVersions()).includes(version ?? ""),
    // Runtimes range from 80 to 160 MB, and the old layout's bytecode is about seven times its source.
    runtimeBytes: 160e6,
    bytesPerSourceByte: 10,
  }),
  async obtain(wanted, events) {
    const bun = await obtainBun(wanted ?? "latest", events);
    const { executable, version, revision, sha256, isWrapper } = bun;
    return {
      record: { name: "bun", version, revision, sha256 },
      identity: isWrapper ? randomUUID() : sha256,
      executable,
      sourceCommand: (program) => ({
        executable,
        // Left alone, Bun would download the packages that it misses, and keep a cache of large sources.
        args: ["--no-install", join(program.root, program.entry)],
        environment: { BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" },
      }),
      recipe: (program, spec) => recipe(bun, program, spec),
    };
  },
};
