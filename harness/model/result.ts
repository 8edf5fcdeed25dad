import { z } from "zod";
import { packageImports } from "./imports.js";
import { loadedRecord } from "./loaded.js";
import { metricSchema, unitSchema as unit } from "./metrics.js";
import { STATES } from "./program.js";
import { anatomyFields, namedBytes, pageFields } from "./result-anatomy.js";
import { behaviourChange, type cause, checkFields, ending, samples, unchecked } from "./result-checks.js";
import { storageRecord } from "./result-storage.js";
import { buildSetting, PREFERENCES, sweepBudget } from "./result-sweep.js";

export const RESULT_FORMAT = 1;

/** Names one figure. `variant` is a label; `scenario` is null for what belongs to the build. */
const cell = z.object({
  fixture: z.string(),
  variant: z.string(),
  scenario: z.string().nullable(),
  metric: z.string(),
});

const figures = z.object({
  unit,
  /** The median of `samples`, or null with a `reason`. */
  value: z.number().nullable(),
  /** One per round, in the order of the rounds. */
  samples,
  /** For each sample, its place within its round, from 0. */
  positions: z.array(z.int()).optional(),
  /** How the figure was obtained, where there is more than one way. */
  method: z.string().optional(),
  /** For a figure over a program's files, where the build does not settle them: the method of finding them. */
  filesFrom: z.enum(["observed", "predicted"]).optional(),
  /** For a figure that grows with it: the length of the path of the program's folder. */
  pathLength: z.int().optional(),
  /** For a wall time: the mean CPU seconds of the same runs, in user and in kernel mode. */
  meanCpu: z.object({ user: z.number(), system: z.number() }).optional(),
  reason: z.string().optional(),
});

const judgement = z.object({
  reference: z.string(),
  /** Variant over reference. Null where a value is missing, or is zero so that `difference` stands in. */
  ratio: z.number().nullable(),
  /** Variant minus reference, in the metric's unit. */
  difference: z.number().optional(),
  /** The interval of `ratio`, or of `difference` where the ratio is null. Exact metrics have no width. */
  low: z.number().nullable(),
  high: z.number().nullable(),
  /** The interval's confidence level, such as 0.9875. */
  confidence: z.number().optional(),
  verdict: z.enum(["better", "worse", "same", "unsure"]).nullable(),
  /** Why there is no verdict; for `unsure`, what size of change was ruled out. */
  reason: z.string().optional(),
});

const measurement = cell
  .extend(figures.shape)
  .refine((row) => (row.value === null ? row.samples.length === 0 && !!row.reason : row.samples.length > 0), {
    message: "a measurement has either a value and samples, or a reason and neither",
  });

const comparison = cell.extend(judgement.shape);

/** The control's samples and their comparison with the reference, in one row. */
const control = comparison.extend(figures.shape);

const check = cell.extend({ unit, ...checkFields });

const failure = z.object({
  kind: z.enum(["rejected-cache", "wrong-output", "run-failed", "build-failed", "download-failed"]),
  fixture: z.string(),
  variant: z.string(),
  scenario: z.string().nullable(),
  message: z.string(),
});

const engine = z.object({
  /** As typed in the variant: `bun@latest`. */
  id: z.string(),
  name: z.string(),
  /** The release that `id` resolved to; for a local build, what it calls itself. */
  version: z.string(),
  revision: z.string(),
  sha256: z.string(),
});

const fixture = z.object({
  name: z.string(),
  kind: z.enum(["generated", "user", "command", "package"]),
  /** Of the sources, or the first package's installed files. Null for commands. */
  hash: z.string().nullable(),
  scenarios: z.array(
    z.object({
      name: z.string(),
      args: z.array(z.string()),
      state: z.enum(STATES).optional(),
      /** Set where this is another scenario on one of several storages: that one's name. It has only `storage.*` rows. */
      of: z.string().optional(),
    }),
  ),
  /** Labels. The first is the reference. */
  variants: z.array(z.string()),
});

const installedPackage = z.object({
  name: z.string(),
  /** The release that the spec resolved to. */
  version: z.string(),
  /** The command of it that was run. */
  bin: z.string(),
  /** By package, largest first. They sum to `size.installed`. */
  installed: z.array(namedBytes),
  /** By scenario. A program that fails early does other work than one that succeeds. */
  exitCodes: z.record(z.string(), z.int()),
});

const artifact = z.object({
  fixture: z.string(),
  variant: z.string(),
  /** An `id` in `engines`. Null for a command. */
  engine: z.string().nullable(),
  sha256: z.string(),
  bytes: z.int().nonnegative(),
  /** Argument lists, run from the fixture's root. */
  buildCommands: z.array(z.array(z.string())),
  /** Only in a sweep. */
  buildSetting: buildSetting.optional(),
  /** They sum to `bytes`. */
  regions: z.array(namedBytes),
  /** The platform that it was built for, where that is not the machine's. It was then neither run nor proven. */
  target: z.string().optional(),
  package: installedPackage.optional(),
  imports: z.array(packageImports).optional(),
  ...anatomyFields,
});

const pageRecord = cell.pick({ fixture: true, variant: true }).extend({ scenario: z.string(), ...pageFields });

/** One of a variant's slowest modules: medians in seconds, or null where its route gives none for this module. */
const moduleRecord = cell.pick({ fixture: true, variant: true }).extend({
  scenario: z.string(),
  /** Relative to the program's root. */
  name: z.string(),
  compile: z.number(),
  link: z.number().nullable(),
  evaluate: z.number().nullable(),
});

/** Null means unknown. */
const machine = z.object({
  system: z.string(),
  kernel: z.string(),
  architecture: z.string(),
  /** Linux with musl as its C library, which takes other engine packages. */
  isMusl: z.boolean().optional(),
  processor: z.string().nullable(),
  cores: z.int(),
  memoryBytes: z.number(),
  governor: z.string().nullable(),
  virtual: z.boolean().nullable(),
  pageBytes: z.int().nullable(),
  /** Of the work folder. */
  fileSystem: z.string().nullable(),
  readAheadBytes: z.int().nullable(),
  node: z.string(),
  /** The share of all cores that was busy just before the rounds began, from 0 to 1. */
  load: z.number().nullable(),
});

/** What was asked for, in the words of the flags. */
const plan = z.object({
  suites: z.array(z.string()).default([]),
  entries: z.array(z.string()).default([]),
  config: z.string().nullable().default(null),
  sweep: z.boolean().default(false),
  expect: z.string().nullable().default(null),
  ready: z.string().nullable().default(null),
  baseline: z.string().nullable().default(null),
  against: z.string().nullable().default(null),
  budgets: z.array(z.string()).default([]),
  ignoreBudgets: z.boolean().default(false),
  /** `index` counts from 1. */
  shard: z.object({ index: z.int(), count: z.int() }).nullable().default(null),
  fixtures: z.array(z.string()),
  variants: z.array(z.string()),
  commands: z.array(z.string()),
  names: z.array(z.string()),
  scenarios: z.array(z.string()),
  metrics: z.array(z.string()),
  /** Null where the stop rule chose. */
  rounds: z.int().nullable(),
  seed: z.int(),
  timeBudgetSeconds: z.number(),
  timeoutSeconds: z.number(),
  pageMethod: z.enum(["A", "B", "C"]).nullable(),
  packages: z.array(z.string()).optional(),
  bin: z.string().optional(),
  installScripts: z.boolean().optional(),
  stdin: z.string().optional(),
  strict: z.boolean().optional(),
  secrets: z.array(z.string()).optional(),
  build: z.string().optional(),
  states: z.array(z.enum(STATES)).optional(),
  storage: z.array(z.string()).optional(),
  prefer: z.enum(PREFERENCES).optional(),
});

export const resultSchema = z.object({
  format: z.literal(RESULT_FORMAT),
  harness: z.object({ name: z.string(), version: z.string() }),
  /** Other tools write an offset such as `+02:00`. It is read as UTC, which is what every report shows. */
  createdAt: z.iso
    .datetime({ offset: true, abort: true })
    .overwrite((text) => (text.endsWith("Z") ? text : new Date(text).toISOString())),
  /** False in a result that was saved before its run had ended. */
  complete: z.boolean(),
  plan,
  machine,
  engines: z.array(engine),
  fixtures: z.array(fixture),
  artifacts: z.array(artifact),
  failures: z.array(failure),
  warnings: z.array(z.string()),
  /** Those that were measured. Read it with `metricsOf`, since older results lack it. */
  metrics: z.array(metricSchema).optional(),
  measurements: z.array(measurement),
  comparisons: z.array(comparison),
  controls: z.array(control),
  checks: z.array(check).default([]),
  unchecked: z.array(unchecked).optional(),
  sweepBudgets: z.array(sweepBudget).optional(),
  endings: z.array(ending).optional(),
  changes: z.array(behaviourChange).optional(),
  pages: z.array(pageRecord).default([]),
  modules: z.array(moduleRecord).default([]),
  loaded: z.array(loadedRecord).optional(),
  storage: z.array(storageRecord).optional(),
});

export type Result = z.infer<typeof resultSchema>;
export type Cell = z.infer<typeof cell>;
export type Figures = z.infer<typeof figures>;
export type Judgement = z.infer<typeof judgement>;
export type Measurement = z.infer<typeof measurement>;
export type Comparison = z.infer<typeof comparison>;
export type ControlRow = z.infer<typeof control>;
export type Verdict = NonNullable<Judgement["verdict"]>;
export type Failure = z.infer<typeof failure>;
export type EngineRecord = z.infer<typeof engine>;
export type FixtureRecord = z.infer<typeof fixture>;
export type ArtifactRecord = z.infer<typeof artifact>;
export type PackageRecord = z.infer<typeof installedPackage>;
export type PageRecord = z.infer<typeof pageRecord>;
export type ModuleRecord = z.infer<typeof moduleRecord>;
export type Check = z.infer<typeof check>;
export type Cause = z.infer<typeof cause>;
export type Machine = z.infer<typeof machine>;
export type Plan = z.infer<typeof plan>;
