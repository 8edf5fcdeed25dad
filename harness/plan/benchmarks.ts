import type { Fixture } from "../../generators/fixture.js";
import { foreignPlatformOf, parseVariant, type Variant, withOptions } from "../engines/variant.js";
import { selectMetrics } from "../measure/metrics.js";
import { INSTALLED_SIZE } from "../measure/probes/installed.js";
import type { Command } from "../model/artifact.js";
import { UsageError } from "../model/errors.js";
import type { Metric } from "../model/metrics.js";
import type { Scenario } from "../model/program.js";
import type { Plan } from "../model/result.js";
import type { NamedStorage } from "../model/result-storage.js";
import { typedBuild } from "./build-command.js";
import type { Config } from "./config/load.js";
import { labelsFor } from "./labels.js";
import { buildOfEntry, PLAIN_RUN, resolveVariant, sameName } from "./names.js";
import { type LabelledPackage, labelParts, namedTexts, packagesOf, programName } from "./packages.js";
import { parseCommand } from "./parse-command.js";
import { metricsFor, type Request, requestsOf, variantsFor } from "./requests.js";
import { checkScenario, chooseScenarios, underFlags } from "./scenarios.js";
import { storageTexts, withStorage } from "./storage.js";
import { locateProgram, type UserProgram } from "./user-program.js";

export interface LabelledVariant extends Variant {
  label: string;
  /** The label with which it is compared in place of the first: for head, that of base. */
  reference?: string;
  /** It builds the program as it was at the commit of `--against`. */
  isBase?: boolean;
  /** A mode of a sweep, which drops out where the release lacks it. */
  isOptional?: boolean;
}

/** One program with its variants, which are compared in the same rounds. The first variant is the reference. */
export type Benchmark = {
  name: string;
  scenarios: readonly Scenario[];
  metrics: readonly Metric[];
  /** What the `storage.*` metrics are measured on. */
  storage?: readonly NamedStorage[];
  /** Null leaves the count to the stop rule. */
  rounds: number | null;
} & (
  | { kind: "generated"; fixture: Fixture; variants: LabelledVariant[] }
  | ({ kind: "user"; variants: LabelledVariant[] } & Pick<UserProgram, "entry" | "build" | "isOfConfig">)
  // Without a variant, a package runs as it is published.
  | {
      kind: "package";
      variants: { label: string; reference?: string; package: LabelledPackage; variant?: LabelledVariant }[];
    }
  | { kind: "command"; variants: { label: string; reference?: string; command: Command }[] }
);

/** The platform that a label is built for, unless it is this machine's. */
export function foreignPlatformIn(benchmark: Benchmark, label: string): string | undefined {
  if (benchmark.kind === "command") return undefined;
  const isIt = (one: { label: string }) => one.label === label;
  const variant = benchmark.kind === "package" ? benchmark.variants.find(isIt)?.variant : benchmark.variants.find(isIt);
  return variant && foreignPlatformOf(variant);
}

export type UserBenchmark = Extract<Benchmark, { kind: "user" }>;

/** The variant with each of its engine's modes on top. Modes that the release lacks drop out later. */
function modesOf(base: LabelledVariant): LabelledVariant[] {
  const modes = new Map<string, LabelledVariant>();
  for (const mode of base.engine.sweep) {
    const added = [...parseVariant(`${base.engine.name}:${mode}`).options].filter(([name]) => !base.options.has(name));
    const words = added.map(([name, value]) => (value === null ? name : `${name}=${value}`)).join(",");
    const label = withOptions(base.label, words);
    if (words) modes.set(words, { ...base, options: new Map([...base.options, ...added]), label, isOptional: true });
  }
  return [base, ...modes.values()];
}

function baseAndHead(variant: LabelledVariant, ref: string): LabelledVariant[] {
  const label = `${variant.label} at ${ref}`;
  return [
    { ...variant, label, isBase: true },
    { ...variant, reference: label },
  ];
}

function variantsOf(
  texts: readonly string[],
  labels: readonly string[],
  plan: Plan,
  config: Config,
): LabelledVariant[] {
  const given = texts.map((text, index) => ({ ...resolveVariant(text, config), label: labels[index] ?? text }));
  const [foreign] = given.flatMap((variant) => foreignPlatformOf(variant) ?? []);
  if (foreign && plan.sweep) {
    throw new UsageError(
      `--sweep chooses among the modes that are proven to work, and a build for ${foreign} cannot run here. Name each mode with --variant.`,
    );
  }
  const swept = plan.sweep ? given.flatMap(modesOf) : given;
  const distinct = labelsFor(swept.map(({ label }) => label));
  return swept.map((variant, index) => ({ ...variant, label: distinct[index] ?? variant.label }));
}

/** All the packages of a run are one benchmark, so that they are compared. */
function packageBenchmark(
  packages: readonly LabelledPackage[],
  labels: readonly string[],
  plan: Plan,
  config: Config,
): Benchmark {
  const builds = variantsOf(variantsFor(plan), labels, plan, config);
  const parts = labelParts(plan);
  const variants = packages.flatMap((one) =>
    builds.length === 0
      ? { label: one.label, package: one }
      : builds.map((variant) => {
          const label = [parts.package && one.label, parts.variant && variant.label].filter(Boolean).join(" on ");
          return { label, package: one, variant };
        }),
  );
  const name = programName(packages);
  return { name, kind: "package", scenarios: [PLAIN_RUN], metrics: metricsFor(plan), rounds: plan.rounds, variants };
}

/** Only a package has an installed size. Another program says so only if it is asked by name. */
function fittingMetrics({ kind, metrics }: Benchmark, plan: Plan): readonly Metric[] {
  const keeps =
    kind === "package" || metrics.length === 1 || plan.metrics.some((name) => sameName(name, INSTALLED_SIZE.name));
  return keeps ? metrics : metrics.filter((metric) => metric !== INSTALLED_SIZE);
}

function benchmarkOf(request: Request, labels: readonly string[], plan: Plan, config: Config): Benchmark[] {
  const { fixture, metrics, rounds = null } = request;
  const externalOfProgram = "write" in fixture ? undefined : fixture.external;
  const variants = variantsOf(request.variants, labels, plan, config).map(
    (one): LabelledVariant => ({ ...one, externalOfProgram }),
  );
  const common = { name: fixture.name, scenarios: fixture.scenarios, metrics, rounds, variants };
  if ("write" in fixture) return chooseScenarios([{ ...common, kind: "generated", fixture }], request.scenarios);
  const { entry, isOfConfig } = fixture;
  const build = typedBuild(plan) ?? (isOfConfig ? fixture.build : buildOfEntry(entry, config));
  if (!build) locateProgram(fixture);
  const { against } = plan;
  if (against !== null) common.variants = variants.flatMap((variant) => baseAndHead(variant, against));
  return chooseScenarios([{ ...common, kind: "user", entry, build, isOfConfig }], request.scenarios);
}

/** Those of every shard. Reads every name in the plan, so that a typing mistake costs no download. */
export function planBenchmarks(plan: Plan, config: Config): Benchmark[] {
  const requests = requestsOf(plan, config);
  const named = namedTexts(plan);
  const labels = labelsFor(Object.values(named).flat(), plan.names);
  const [variantLabels, commandLabels] = [
    labels.splice(0, named.variants.length),
    labels.splice(0, named.commands.length),
  ];
  const packages = packagesOf(plan, labels);
  if (requests.length + plan.commands.length + packages.length === 0) {
    throw new UsageError(
      "Say what to measure: --package NAME for a tool on npm, --entry FILE for your own code, " +
        "--command 'EXE ARGS' for anything that runs, or --fixture routes-100 for a generated program.",
    );
  }
  if (plan.prefer && !plan.sweep) throw new UsageError("--prefer chooses among the builds of a sweep. Add --sweep.");
  if (requests.length + packages.length === 0 && (plan.variants.length > 0 || plan.sweep)) {
    const flag = plan.sweep ? "--sweep" : "--variant";
    throw new UsageError(`${flag} says how to build a program, and a --command is built already. Use --entry.`);
  }
  const all = requests.flatMap((request) => benchmarkOf(request, variantLabels, plan, config));
  const variants = plan.commands.map((text, index) => ({
    label: commandLabels[index] ?? text,
    command: parseCommand(text, plan.build !== undefined),
  }));
  if (variants.length > 0) {
    const metrics = selectMetrics(plan.metrics);
    all.push({ name: "command", kind: "command", scenarios: [PLAIN_RUN], metrics, rounds: plan.rounds, variants });
  }
  if (packages.length > 0) {
    const benchmark = packageBenchmark(packages, variantLabels, plan, config);
    if (all.some(({ name }) => name === benchmark.name)) {
      throw new UsageError(
        `The package and another program are both named ${benchmark.name}. Measure them in two runs.`,
      );
    }
    all.push(benchmark);
  }
  if (typedBuild(plan) && all.every(({ kind }) => kind === "generated")) {
    throw new UsageError("--build makes a program of yours, and this run has none. Give --entry FILE, or drop it.");
  }
  for (const benchmark of all) {
    const request =
      "fixture" in benchmark || "entry" in benchmark
        ? requests.find(({ fixture }) => fixture.name === benchmark.name)
        : undefined;
    const texts = request?.storage ?? storageTexts(plan, undefined, config.storage);
    Object.assign(benchmark, withStorage(fittingMetrics(benchmark, plan), texts));
  }
  // Beside other fixtures, hello shows the runtime's own cost, and keeps its own scenario.
  const hello = all.filter(({ name, kind }) => all.length > 1 && kind !== "package" && name === "hello");
  const others = all.filter((benchmark) => !hello.includes(benchmark));
  const chosen = chooseScenarios(others, plan.scenarios).map((benchmark) => ({
    ...benchmark,
    scenarios: underFlags(benchmark.scenarios, benchmark.kind === "generated", plan),
  }));
  for (const scenario of chosen.flatMap(({ scenarios }) => scenarios)) checkScenario(scenario);
  return [...chosen, ...hello];
}
