/** The parts of an artifact that `size.*`, `touched.*` and `resident.*` report. The last six sum to the payload. */
export const PARTS = {
  total: "all that ships",
  runtime: "everything outside the payload",
  payload: "what the build added to the runtime",
  source: "source text",
  bytecode: "the program's bytecode (precompiled JavaScript) and its strings",
  "module-info": "the records of imports and exports",
  "machine-code": "code compiled ahead of time",
  "read-only-data": "the constants and tables of code compiled ahead of time",
  other: "the payload's rest: assets, source maps, tables, padding, the engine's modules",
} as const;
export type Part = keyof typeof PARTS;
export const PART_NAMES = Object.keys(PARTS) as Part[];

const NAMED_PARTS: readonly Part[] = ["source", "bytecode", "module-info", "machine-code", "read-only-data"];

/** Every part that a region's bytes count towards, widest first. */
export function partsOf(regionName: string): Part[] {
  const [side, family] = regionName.split(".");
  if (side !== "payload") return ["total", "runtime"];
  return ["total", "payload", NAMED_PARTS.find((part) => part === family) ?? "other"];
}
