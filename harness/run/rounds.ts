import type { Scenario } from "../../generators/fixture.js";
import { type Runner, runSeries, type Track } from "../measure/series.js";
import { Unmeasurable } from "../native/launch.js";
import type { Entry } from "../results/ledger.js";
import type { Metric } from "../results/metrics.js";
import { alphaPerTest, LOOKS } from "../statistics/stop-rule.js";
import type { Instrument, RunContext } from "./context.js";
import type { FixtureLog } from "./fixture-log.js";
import type { Starter } from "./line-up.js";
import { NOT_BUILT, rebuildsInRounds } from "./read-once.js";

/** One probe in one scenario: what a single series of rounds measures. */
export interface Heat {
  title: string;
  scenario: string | null;
  metrics: readonly Metric[];
  fixedRounds?: number;
  runner(starter: Starter): Runner;
}

const refusing = (reason: Unmeasurable): Runner => ({ sample: () => Promise.reject(reason) });

function probeHeat({ probe, metrics, sampler: onThisMachine }: Instrument, scenario: Scenario): Heat {
  const obstacle = probe.whyNotIn?.(scenario);
  const sampler = obstacle === undefined ? onThisMachine : new Unmeasurable(obstacle);
  return {
    title: `${scenario.name}, ${probe.name}`,
    scenario: scenario.name,
    metrics,
    fixedRounds: sampler instanceof Unmeasurable ? undefined : sampler.fixedRounds,
    runner({ trials }) {
      const trial = trials.get(scenario);
      if (sampler instanceof Unmeasurable) return refusing(sampler);
      if (!trial) throw new Error(`${scenario.name} was not proven`);
      return {
        method: sampler.methodOf?.(trial) ?? sampler.method,
        preparations: sampler.preparations?.map((step) => () => step(trial)),
        sample: () => sampler.sample(trial),
      };
    },
  };
}

export function planHeats(scenarios: readonly Scenario[], context: RunContext): Heat[] {
  // A probe that suits none of the scenarios is left out, unless it was asked for by name.
  const isRelevant = ({ probe, metrics }: Instrument) =>
    scenarios.some((scenario) => probe.whyNotIn?.(scenario) === undefined) ||
    metrics.some(({ name }) => context.plan.metrics.includes(name));
  const builds: Heat = {
    title: "builds",
    scenario: null,
    metrics: context.metrics.filter(({ name }) => name.startsWith("build.")),
    runner: ({ contestant }) => (contestant.build ? { sample: contestant.build.repeat } : refusing(NOT_BUILT)),
  };
  return [
    ...(rebuildsInRounds(context) ? [builds] : []),
    ...context.instruments
      .filter(isRelevant)
      .flatMap((instrument) => scenarios.map((scenario) => probeHeat(instrument, scenario))),
  ];
}

function entryOf(heat: Heat, metric: Metric, tracks: Map<Starter, Track>, alpha: number, log: FixtureLog): Entry {
  const entry: Entry = { scenario: heat.scenario, metric, figures: new Map(), alpha };
  for (const [{ label, isControl }, { samples, positions, method }] of tracks) {
    const figures = log.figures(metric, samples.get(metric.name) ?? [], { positions, method });
    if (isControl) entry.control = figures;
    else entry.figures.set(label, figures);
  }
  return entry;
}

/** Gives the starters that are still sound. */
function recordFailures(heat: Heat, tracks: Map<Starter, Track>, log: FixtureLog): Starter[] {
  const failed = new Set<string>();
  for (const [{ label }, { failure, positions }] of tracks) {
    if (!failure || failed.has(label)) continue;
    failed.add(label);
    // What a program did before it crashed stands. One that prints wrong answers may have been wrong all along.
    if (failure.kind === "wrong-output") log.disqualify(label, heat.scenario, failure);
    else {
      const message = `In round ${positions.length + 1} (${heat.title}): ${failure.message}`;
      log.fail(label, heat.scenario, { kind: failure.kind, message });
    }
  }
  return [...tracks.keys()].filter(({ label }) => !failed.has(label));
}

/** Runs each heat in turn. They share the fixture's time budget, and what one leaves over goes to the rest. */
export async function runHeats(
  heats: readonly Heat[],
  lineUp: readonly Starter[],
  { log, context, save }: { log: FixtureLog; context: RunContext; save(): Promise<void> },
): Promise<void> {
  const { plan, events } = context;
  const alpha = alphaPerTest({ looks: plan.rounds === null ? LOOKS.length : 1, gatedComparisons: 1 });
  const deadline = performance.now() + plan.timeBudgetSeconds * 1000;
  let starters = lineUp;
  for (const [index, heat] of heats.entries()) {
    events.step(`Measuring ${log.fixture.name}: ${heat.title} (${index + 1} of ${heats.length})`);
    const tracks = await runSeries(
      starters,
      heat.runner,
      {
        metrics: heat.metrics,
        deciding: heat.metrics,
        rounds: plan.rounds ?? heat.fixedRounds ?? null,
        secondsAllowed: (deadline - performance.now()) / 1000 / (heats.length - index),
        alpha,
        seed: plan.seed,
      },
      events,
    );
    for (const metric of heat.metrics) log.ledger.add(entryOf(heat, metric, tracks, alpha, log));
    starters = recordFailures(heat, tracks, log);
    await save();
  }
}
