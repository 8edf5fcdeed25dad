// plan -> benchmark -> artifact -> case -> series -> result

import { rm } from "node:fs/promises";
import type { Build, BuildContext } from "../build/build.js";
import { announce, forecast } from "../build/forecast.js";
import { foreignCases } from "../build/foreign.js";
import { prepareTrees } from "../build/prepare-trees.js";
import { buildArtifacts, prepareBuilds, proveCases } from "../build/steps.js";
import { Gate } from "../compare/gate/gate.js";
import { capabilityFor } from "../measure/doctor.js";
import { PROBES } from "../measure/probes/index.js";
import { type PlannedSeries, planSeries } from "../measure/series.js";
import type { PlannedCheck } from "../model/check.js";
import { Unmeasurable, UsageError } from "../model/errors.js";
import type { Machine, Plan, Result } from "../model/result.js";
import { shareOf } from "../model/shard.js";
import type { Benchmark } from "../plan/benchmarks.js";
import { type GatePlan, loosenedBudgets, planChecks } from "../plan/checks.js";
import type { Config } from "../plan/config/load.js";
import { completePlan } from "../plan/requests.js";
import { artifactLimitBytes, trimArtifacts } from "../store/cache/limit.js";
import { newFolder } from "../store/work-folder.js";
import { recordBehaviour } from "./behaviour.js";
import { BenchmarkLog } from "./benchmark-log.js";
import { benchmarksWithoutSecrets, type ContextSettings, withConfig, withContext } from "./context.js";
import { type Measuring, measureSeries } from "./measure-series.js";
import { assembleResult, recordCases, recordDetails } from "./records.js";

export interface RunSettings extends ContextSettings, Pick<Measuring, "isForBaseline"> {
  /** What `plan.baseline` names. */
  baseline?: { name: string; result: Result };
  /** Called with what is known so far, each time there is more, so that a late failure loses little. */
  save?(result: Result): Promise<void>;
}

async function refuseIfNothingCanBeMeasured(benchmarks: readonly Benchmark[], { host, events }: BuildContext) {
  events.step("Checking what this machine can measure");
  const wanted = new Set(benchmarks.flatMap(({ metrics }) => metrics));
  const reasons = new Set<string>();
  for (const { needs } of PROBES.filter(({ metrics }) => metrics.some((metric) => wanted.has(metric)))) {
    const capability = await capabilityFor(host, needs);
    if (!(capability instanceof Unmeasurable)) return;
    reasons.add(capability.message);
  }
  // A shard that got no program asks for no metric.
  if (reasons.size > 0) throw new UsageError(`This machine can give none of --metrics: ${[...reasons].join("; ")}`);
}

async function runBenchmark(builds: readonly Build[], machine: Machine, run: Measuring & BuildContext): Promise<void> {
  const { log, host, plan } = run;
  const { benchmark } = log;
  // A gate and a sweep are asked for a verdict, so time does not cut their opening rounds.
  const needsVerdict = ({ scenario, metrics }: PlannedSeries) =>
    plan.sweep || run.gate.checksOn(benchmark.name, scenario?.name ?? null, metrics).length > 0;
  const series = planSeries(benchmark.scenarios, benchmark.metrics, plan, benchmark.storage).map((one) =>
    one.mostSeconds !== undefined && needsVerdict(one) ? { ...one, mostSeconds: undefined } : one,
  );
  const hasRounds = series.some(({ isReadOnce }) => !isReadOnce);
  const folder = await newFolder(run.workFolder, "fixture");

  const artifacts = await buildArtifacts(builds, { folder, withControl: hasRounds }, log);
  const proven = await proveCases(artifacts, benchmark, log, run);
  const cases = [...proven, ...foreignCases(artifacts, benchmark, log)];
  recordCases(cases, log, plan);
  recordBehaviour(proven, log);
  await trimArtifacts(artifactLimitBytes());
  const load = hasRounds && proven.length > 0 ? await host.load() : null;
  if (load !== null) machine.load = Math.max(machine.load ?? 0, load);
  recordDetails(await measureSeries(series, cases, run), log, host.pageBytes);
  await run.save();
  await rm(folder, { recursive: true });
}

async function runBenchmarks(
  all: Benchmark[],
  { checks, unchecked, sweepBudgets }: GatePlan,
  config: Config,
  context: BuildContext,
  options: RunSettings,
) {
  const { plan, host, workFolder, events } = context;
  const benchmarks = shareOf(all, plan.shard);
  await refuseIfNothingCanBeMeasured(benchmarks, context);
  await announce(await forecast(benchmarks), workFolder, events);
  const createdAt = new Date().toISOString();
  const { sides, baseConfigs, warnings } = await prepareTrees(benchmarks, config, context);
  const loosened = baseConfigs.flatMap((then) => loosenedBudgets(all, plan, then, config));
  const prepared = new Map<Benchmark, Build[]>();
  for (const benchmark of benchmarks)
    prepared.set(benchmark, await prepareBuilds(benchmark, sides.get(benchmark) ?? [], context));
  // A sweep's modes drop out where the release lacks them.
  const isBuilt = ({ cell }: PlannedCheck) =>
    [...prepared].some(
      ([{ name }, builds]) => name === cell.fixture && builds.some(({ label }) => label === cell.variant),
    );
  const gate = new Gate(checks.filter(isBuilt), plan, options.baseline);
  const machine = await host.describe();

  const logs: BenchmarkLog[] = [];
  const snapshot = () => {
    const result = assembleResult(context, { createdAt, machine }, logs);
    return context.secrets.hideIn({
      ...result,
      ...(sweepBudgets && { sweepBudgets }),
      warnings: [...warnings, ...result.warnings],
    });
  };
  const save = async () => options.save?.(snapshot());
  for (const [benchmark, builds] of prepared) {
    const log = new BenchmarkLog(benchmark, builds, workFolder);
    logs.push(log);
    await runBenchmark(builds, machine, {
      ...context,
      log,
      gate,
      snapshot,
      save,
      isForBaseline: options.isForBaseline,
    });
  }
  return gate.conclude({ ...snapshot(), complete: true, unchecked: [...loosened, ...unchecked] });
}

/** Builds, proves and measures what the plan names. Failures of single variants are part of the result. */
export function runPlan(typed: Plan, settings: RunSettings): Promise<Result> {
  return withConfig(typed, async (config, secrets) => {
    // A baseline of an earlier release holds its secrets, and is compared with this run and quoted.
    if (settings.baseline) settings.baseline.result = secrets.hideIn(settings.baseline.result);
    const plan = completePlan(typed, config);
    const benchmarks = benchmarksWithoutSecrets(plan, config, secrets);
    const gatePlan = planChecks(benchmarks, plan, config);
    return withContext(plan, secrets, settings, (context) =>
      runBenchmarks(benchmarks, gatePlan, config, context, settings),
    );
  });
}
