import { execa } from "execa";
import { UsageError } from "../../errors.js";
import type { BuildOptions, OptionDefinition, Program } from "../engine.js";
import type { ObtainedBun } from "./obtain.js";

export const BUN_OPTIONS: readonly OptionDefinition[] = [
  { name: "minify", meaning: "Minify the bundle" },
  { name: "no-bytecode", meaning: "Embed the source alone" },
  { name: "no-borrowed-bytecode", meaning: "Copy decoded bytecode to the heap, where the release has that switch" },
];

export function buildFlags(program: Program, options: BuildOptions): string[] {
  return [
    "--compile",
    ...(options.has("no-bytecode") ? [] : ["--bytecode"]),
    ...(program.moduleFormat === "esm" ? ["--splitting", "--format=esm"] : ["--format=cjs"]),
    ...(options.has("minify") ? ["--minify"] : []),
  ];
}

/** The switches that options set when the program runs. Throws `UsageError` where the release lacks one. */
export async function runtimeSwitches(bun: ObtainedBun, options: BuildOptions): Promise<Record<string, string>> {
  if (!options.has("no-borrowed-bytecode")) return {};
  const switches = { BUN_JSC_useBorrowedBytecodeFromCache: "0" };
  // Bun refuses to start under a switch that it does not know.
  const env = { ...switches, DO_NOT_TRACK: "1" };
  const { failed } = await execa(bun.executable, ["-e", "0"], { env, extendEnv: false, cwd: "/", reject: false });
  if (!failed) return switches;
  throw new UsageError(`Bun ${bun.version} has no switch for no-borrowed-bytecode. Releases 1.4.1 and 1.4.2 have it.`);
}
