import { sizeChanges } from "../../compare/gate/causes.js";
import { amountOf, halfOf, parseThreshold, sideOf } from "../../compare/threshold.js";
import { selectMetrics } from "../../measure/metrics.js";
import type { BisectFinding, Bisection, BisectStep, Boundary, Change } from "../../model/bisection.js";
import { StepError, UsageError } from "../../model/errors.js";
import type { Metric } from "../../model/metrics.js";
import type { Plan, Result } from "../../model/result.js";
import { isStorageMetric } from "../../model/result-storage.js";
import { planBenchmarks } from "../../plan/benchmarks.js";
import { loadConfig } from "../../plan/config/load.js";
import type { RunSettings } from "../run.js";
import { movedPackages } from "./moved-packages.js";
import { packageSpan } from "./package-span.js";
import { measurePair, NoFigure, type Pair } from "./pair.js";
import { search } from "./search.js";
import { engineSpan, type Span } from "./span.js";

export interface Question {
  good: string;
  bad: string;
  canaries: boolean;
  metric: string;
  threshold?: string;
  /** The program, and how to measure it. */
  plan: Plan;
}

function oneMetric(typed: string): Metric {
  const [metric, ...others] = selectMetrics([typed.trim()]);
  if (metric && others.length === 0) return metric;
  throw new UsageError(`--metric takes one metric, and ${typed} stands for several. Try ${metric?.name}.`);
}

async function subjectOf(plan: Plan, metric: Metric): Promise<{ fixture: string; scenario: string | null }> {
  const config = await loadConfig(plan.config);
  const named =
    plan.fixtures.length + plan.entries.length + (plan.packages?.length ?? 0) ||
    Object.keys(config.programs ?? {}).length;
  const [benchmark] = named === 1 ? planBenchmarks(plan, config) : [];
  if (!benchmark)
    throw new UsageError("Name one program to bisect: --fixture hello or --entry FILE, or one --package.");
  if (metric.belongsToBuild) return { fixture: benchmark.name, scenario: null };
  if (isStorageMetric(metric.name) && (benchmark.storage?.length ?? 0) > 1) {
    throw new UsageError(`${metric.name} differs by storage. Give --storage once.`);
  }
  const names = benchmark.scenarios.map(({ name }) => name);
  if (names.length === 1) return { fixture: benchmark.name, scenario: names[0] as string };
  throw new UsageError(`${metric.name} differs by scenario. Choose one with --scenario: ${names.join(", ")}.`);
}

function boundaryOf({ result, change }: Pair, { varies, labels: variants }: Span, metric: Metric): Boundary {
  const artifactOf = (variant: string) => result.artifacts.find((row) => row.variant === variant);
  const describe = (variant: string) => ({
    variant,
    revision:
      (varies === "packages"
        ? artifactOf(variant)?.package?.version
        : result.engines.find(({ id }) => id === artifactOf(variant)?.engine)?.revision) ?? "unknown",
  });
  const [good, bad] = [variants[0], variants.at(-1)] as [string, string];
  const regions = sizeChanges(artifactOf(good)?.regions, artifactOf(bad)?.regions);
  return {
    good: describe(good),
    bad: describe(bad),
    untested: variants.slice(1, -1),
    change,
    regions,
    packages: movedPackages(result, metric, good, bad),
  };
}

/** Finds the first version that moved a metric. `result` is the last run: the confirming one, if it came to that. */
export async function bisect(
  question: Question,
  options: RunSettings,
): Promise<{ bisection: Bisection; result: Result }> {
  const { events } = options;
  const metric = oneMetric(question.metric);
  const given = question.threshold === undefined ? undefined : parseThreshold(question.threshold, metric);
  const plan = { ...question.plan, metrics: [metric.name], ignoreBudgets: true };
  const subject = await subjectOf(plan, metric);
  const [typed] = plan.packages ?? [];
  const span = (typed && (await packageSpan(typed, question, events))) || (await engineSpan(question, events));
  const { varies, labels: variants } = span;
  const at = (index: number) => variants[index] as string;
  const last = variants.length - 1;

  /** A run stops once it knows of any change, which can be too soon to tell the side of the threshold. */
  async function judged(older: number, newer: number, judge: (change: Change) => BisectFinding) {
    const versions = [at(older), at(newer)] as const;
    let pair = await measurePair(plan, metric, varies, versions, options);
    if (judge(pair.change) === "unsure" && plan.rounds === null) {
      events.notice(`Unsure after ${pair.rounds} rounds. Measuring again with twice as many.`);
      pair = await measurePair(
        { ...plan, rounds: 2 * pair.rounds, seed: plan.seed + 1 },
        metric,
        varies,
        versions,
        options,
      );
    }
    return { ...pair, finding: judge(pair.change) };
  }
  const band = ({ before }: Change) => Math.max(metric.band.relative * before, metric.band.absolute);
  const least = (change: Change) => (given ? amountOf(given, change.before) : band(change));

  events.notice(`Comparing the ends, with ${last - 1} more to search between them: ${at(0)} and ${at(last)}`);
  let latest = await judged(0, last, (change) => sideOf(change, Math.sign(change.amount) || 1, least(change))).catch(
    (error: unknown) => {
      if (!(error instanceof NoFigure)) throw error;
      throw new (error.failed ? StepError : UsageError)(`${error.message}\nBoth ends must give ${metric.name}.`);
    },
  );
  const whole = latest.change;
  const direction = Math.sign(whole.amount);
  const threshold = given ?? (latest.finding === "bad" ? halfOf(whole, metric) : { amount: band(whole) });
  const steps: BisectStep[] = [{ variant: at(last), finding: latest.finding, change: whole }];
  const conclude = (outcome: Bisection["outcome"], good: number, bad: number, boundary: Boundary | null = null) => {
    const asked = { ...subject, metric: metric.name, unit: metric.unit, threshold };
    const bisection: Bisection = { format: 1, outcome, ...asked, between: [at(good), at(bad)], steps, boundary };
    return { bisection, result: latest.result };
  };
  if (latest.finding !== "bad") return conclude(latest.finding === "good" ? "no-change" : "unsure", 0, last);

  const { good, bad, stoppedAt } = await search(variants.length, async (index) => {
    const variant = at(index);
    let step: BisectStep;
    try {
      latest = await judged(0, index, (change) => sideOf(change, direction, amountOf(threshold, change.before)));
      step = { variant, finding: latest.finding, change: latest.change };
    } catch (error) {
      // The plan has worked for both ends, so a refusal is this version's: it lacks an option, say.
      if (error instanceof UsageError) step = { variant, finding: "skip", reason: error.message };
      else if (error instanceof NoFigure && error.variant === variant) {
        step = { variant, finding: "skip", reason: error.reason };
      } else throw error;
    }
    steps.push(step);
    events.notice(`${variant}: ${step.finding}`);
    return step.finding;
  });
  if (stoppedAt !== null) return conclude("unsure", good, bad);

  events.notice(`Confirming ${at(good)} against ${at(bad)}`);
  // A near metric has no interval, so its band stands for the noise.
  latest = await judged(good, bad, (change) => sideOf(change, direction, metric.class === "near" ? band(change) : 0));
  const outcome = latest.finding !== "bad" ? "unconfirmed" : bad - good > 1 ? "range" : "found";
  return conclude(outcome, good, bad, boundaryOf(latest, { varies, labels: variants.slice(good, bad + 1) }, metric));
}
