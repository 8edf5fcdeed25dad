// The package's public surface. Whatever is exported here stays, in every later release.

import type { BuildRecommendation } from "../reports/recommendation/data.js";
import type { ProfileOptions, RecommendOptions, RunOptions } from "./cli/library.js";
import type { Profiles } from "./model/profile.js";
import type { Result } from "./model/result.js";

export { problemsOf } from "../reports/problems.js";
export { exitCodeOf } from "./compare/exit-code.js";
export type { Asset } from "./formats/assets.js";
export type { OwnerKind, OwnersSummary } from "./formats/attribution/index.js";
export { type ByteSource, FormatError } from "./formats/byte-source.js";
export type { DifferenceRow, RowKind } from "./formats/inspect/difference.js";
export type { Identity } from "./formats/inspect/identity.js";
export {
  type CompareOptions,
  compareExecutables,
  type Executable,
  type ExecutableDifference,
  type Inspection,
  type InspectOptions,
  inspectExecutable,
} from "./formats/inspect/inspection.js";
export type { BytecodeSummary } from "./formats/payloads/bun/bytecode/index.js";
export type { ModuleRecordsSummary, Reencoding } from "./formats/payloads/bun/module-records/index.js";
export { UsageError } from "./model/errors.js";
export type { Deferral, Profile, ProfileDifference } from "./model/profile.js";
export type { BenchConfig, ProgramConfig, ScenarioConfig, SuiteConfig, VariantConfig } from "./plan/config/schema.js";
export { readResult } from "./store/read-result.js";
export type { BuildRecommendation, ProfileOptions, Profiles, RecommendOptions, Result, RunOptions };

/**
 * `bench run` as a function. It prints nothing, and throws a `UsageError` where the command would exit with 2 before
 * measuring. A broken budget is part of the result: see `problemsOf` and `exitCodeOf`.
 */
export async function run(options: RunOptions): Promise<Result> {
  return (await import("./cli/library.js")).runFromLibrary(options);
}

/** `bench profile` as a function. It prints nothing, and gives what `--format json` would print. */
export async function profile(options: ProfileOptions): Promise<Profiles> {
  return (await import("./cli/library.js")).profileFromLibrary(options);
}

/** The build to ship for each program of a sweep's result, with its command. Empty for any other result. */
export async function recommend(result: Result, options: RecommendOptions = {}): Promise<BuildRecommendation[]> {
  return (await import("./cli/library.js")).recommendFromLibrary(result, options);
}
