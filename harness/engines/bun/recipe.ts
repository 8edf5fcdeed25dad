import { join } from "node:path";
import { readLayout } from "../../formats/layout.js";
import { RunFailure } from "../../model/errors.js";
import type { Program } from "../../model/program.js";
import { withFileSource } from "../../store/file-source.js";
import type { BuildJob, BuildSpec, Recipe, Target } from "../engine.js";
import { bunContents, shippedBun } from "./contents.js";
import { examineEffects } from "./effects.js";
import { entryLoader } from "./entry-loader.js";
import { ERASED_FOLDER, erasedLoaders, eraseTypes } from "./erase-types.js";
import { packageLookup } from "./external.js";
import type { ObtainedBun } from "./obtain.js";
import { chooseMode, orderFlag, runtimeSwitches } from "./options.js";
import { checkRecordable, orderKey, recordOrder } from "./order.js";
import { checkRunFlags } from "./run-flags.js";
import { executableName, shownFlags, targetWarnings } from "./target.js";

/** Fixed, because the name is embedded in the executable. */
const OUTPUT_NAME = "app";

export async function bunRecipe(bun: ObtainedBun, program: Program, spec: BuildSpec, target?: Target): Promise<Recipe> {
  const mode = chooseMode(bun, program, spec);
  await checkRunFlags(bun, spec.runFlags ?? []);
  const lookup = target ? {} : packageLookup(bun, program, spec.external ?? []);
  const environment = { ...lookup, ...(await runtimeSwitches(bun, spec.options)) };
  const [isErased, isOrdered] = [spec.options.has("erase-types"), spec.options.has("order")];
  const args = [
    "build",
    ...entryLoader(program.entry, "bun"),
    ...mode.flags,
    ...(isErased ? erasedLoaders(program) : []),
    `./${program.entry}`,
  ];
  const fileName = executableName(OUTPUT_NAME, target);

  function compile(job: BuildJob, into: string, extra: readonly string[], orderFiles: readonly string[] = []) {
    const words = (inScratch: (name: string) => string, orderPath: (name: string) => string, output: string) => [
      ...args,
      ...(isErased ? [`--cwd=${inScratch(ERASED_FOLDER)}`] : []),
      ...extra,
      ...orderFiles.map((name) => `${orderFlag(mode.code)}=${orderPath(name)}`),
      `--outfile=${output}`,
    ];
    const real = (name: string) => join(job.scratchFolder, name);
    // Whoever repeats the commands works in the program's root, which is one folder up from the erased copy.
    const inRoot = (name: string) => (isErased ? `../${name}` : name);
    return job.step(
      {
        executable: bun.executable,
        args: [...words(real, real, join(into, OUTPUT_NAME)), ...(target?.flags ?? [])],
        environment: {},
      },
      ["bun", ...words((name) => name, inRoot, inRoot(OUTPUT_NAME)), ...(target ? shownFlags(target) : [])],
    );
  }

  return {
    key: {
      args,
      isErased,
      ...(target && { target: target.platform }),
      order: isOrdered ? await orderKey(program) : null,
    },
    usesCache: mode.code !== "source",
    slowBecause: mode.code === "image" ? "it compiles every function to machine code" : undefined,
    async build(job) {
      if (isOrdered) checkRecordable(program);
      if (isErased) await eraseTypes(job, bun.executable, program);
      if (!isOrdered) return compile(job, job.outputFolder, []);
      await compile(job, job.scratchFolder, mode.code === "image" ? ["--aot-record-order"] : []);
      const recorder = { path: join(job.scratchFolder, fileName), shown: `./${OUTPUT_NAME}`, environment: lookup };
      await compile(job, job.outputFolder, [], await recordOrder(job, program, mode.code, recorder));
    },
    async open(folder, rehearsal) {
      const executable = join(folder, fileName);
      const layout = withFileSource(executable, readLayout);
      const root = program.kind === "user" ? program.root : undefined;
      const command = { executable, args: [], environment };
      const contents = target ? shippedBun(executable, layout, root) : bunContents(command, layout, root);
      const doubts = target ? targetWarnings(bun, spec.options, program.files) : [];
      const { missing, unproven } = examineEffects(executable, contents, layout, mode, program);
      if (missing === undefined) return { ...contents, warnings: [...contents.warnings, ...unproven, ...doubts] };
      // What Bun could not compile often cannot start either, and then the program's own error says more.
      if (!target && program.scenarios[0]) await rehearsal.runScenario(command, program.scenarios[0]);
      throw new RunFailure("build-failed", `The build exited with code 0, but ${missing}.`);
    },
  };
}
