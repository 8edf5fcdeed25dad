import type { BuildOptions, OptionDefinition, Program } from "../engine.js";

export const BUN_OPTIONS: readonly OptionDefinition[] = [
  { name: "minify", meaning: "Minify the bundle" },
  { name: "no-bytecode", meaning: "Embed the source alone" },
];

export function buildFlags(program: Program, options: BuildOptions): string[] {
  return [
    "--compile",
    ...(options.has("no-bytecode") ? [] : ["--bytecode"]),
    ...(program.moduleFormat === "esm" ? ["--splitting", "--format=esm"] : ["--format=cjs"]),
    ...(options.has("minify") ? ["--minify"] : []),
  ];
}
