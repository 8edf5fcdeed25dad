import { join } from "node:path";
import { UsageError } from "../../errors.js";
import { Unmeasurable } from "../../native/launch.js";
import type { BuildSpec, Engine, Program, Recipe } from "../engine.js";
import { looseFiles, placeSources, privateCopy, writeDescription } from "../loose-files.js";
import { denoRun } from "./command.js";
import { cachedDenoVersions, type ObtainedDeno, obtainDeno } from "./obtain.js";

function recipe(deno: ObtainedDeno, program: Program, { options, flags }: BuildSpec): Recipe {
  if (options.size > 1) throw new UsageError("no-code-cache and first-run exclude each other. Give one of them.");
  const key = { options: [...options.keys()], flags };
  return {
    key,
    usesCache: options.size === 0,
    build: ({ outputFolder }) => writeDescription(outputFolder, { deno: deno.sha256, sources: program.hash, key }),
    async open(folder) {
      const executable = await privateCopy(deno.executable, join(folder, "deno"));
      const root = await placeSources(program, folder);
      const all = options.has("no-code-cache") ? ["--no-code-cache", ...flags] : flags;
      const unproven = new Unmeasurable("Deno's log is not read");
      return {
        ...(await looseFiles({ runtime: [executable], program, root })),
        command: denoRun(executable, all, join(root, program.entry), join(folder, "deno-dir")),
        proveCache: async () => ({ hits: unproven, decodeTimer: unproven }),
      };
    },
  };
}

export const denoEngine: Engine = {
  name: "deno",
  versions: "a release, range or dist-tag on npm, or ./path to a local build",
  options: [
    { name: "no-code-cache", meaning: "Run without V8's code cache" },
    { name: "first-run", meaning: "Start every run with empty caches, which it fills" },
  ],
  sweep: ["no-code-cache"],
  forecast: async (version) => ({
    needsDownload: !version?.includes("/") && !(await cachedDenoVersions()).includes(version ?? ""),
    runtimeBytes: 160e6,
    // A copy of the sources, and their code in a database and again in its write-ahead log.
    bytesPerSourceByte: 6,
  }),
  async obtain(wanted, events) {
    const deno = await obtainDeno(wanted ?? "latest", events);
    const { executable, version, v8, sha256 } = deno;
    return {
      record: { name: "deno", version, revision: `${version} (V8 ${v8})`, sha256 },
      identity: sha256,
      executable,
      // Relative to the run's own folder.
      sourceCommand: (program) => denoRun(executable, ["--no-code-cache"], join(program.root, program.entry), ".deno"),
      recipe: async (program, spec) => recipe(deno, program, spec),
    };
  },
};
