// The package's public surface. Whatever is exported here stays, in every later release.

export type { BenchConfig, ProgramConfig, ScenarioConfig, SuiteConfig, VariantConfig } from "./config/schema.js";
export { UsageError } from "./errors.js";
export type { BytecodeSummary } from "./formats/bun/bytecode/index.js";
export type { ModuleRecordsSummary, Reencoding } from "./formats/bun/module-records/index.js";
export type { OwnerKind, OwnersSummary } from "./formats/bun/owners/index.js";
export { type ByteSource, FormatError } from "./formats/byte-source.js";
export type { DifferenceRow } from "./inspect/difference.js";
export {
  type CompareOptions,
  compareExecutables,
  type Executable,
  type ExecutableDifference,
  type Inspection,
  type InspectOptions,
  inspectExecutable,
} from "./inspect/inspection.js";
export { readResult } from "./results/read.js";
export type { Result } from "./results/schema.js";
