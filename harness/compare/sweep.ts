import { metricOf } from "../model/metrics.js";
import type { Result, Verdict } from "../model/result.js";
import { alphaOfRun } from "../statistics/stop-rule.js";
import { compareFigures, controlsAt } from "./rows.js";
import { type Finding, NO_VERDICT } from "./verdict.js";

export const SWEEP_GOALS = { smallest: "size.compressed", fastest: "wall.warm", leanest: "rss.peak" } as const;
export type Goal = keyof typeof SWEEP_GOALS;
export const SWEEP_METRICS: readonly string[] = Object.values(SWEEP_GOALS);
const GOALS = Object.keys(SWEEP_GOALS) as Goal[];
const MIRRORED = { better: "worse", worse: "better", same: "same", unsure: "unsure" } as const;

export interface SweepMode {
  variant: string;
  values: Record<Goal, number | null>;
  /** No other mode is `better` on all three goals. */
  unbeaten: boolean;
}

export interface SweepWinner {
  goal: Goal;
  /** The mode with the lowest median first, then those that it could not be shown to beat. */
  leaders: string[];
  /** Null where the rounds cannot tell the leaders apart. Among leaders shown to be the same, it is the first. */
  variant: string | null;
}

export interface Sweep {
  fixture: string;
  scenario: string;
  modes: SweepMode[];
  winners: SweepWinner[];
}

/** Compares the modes of one fixture and scenario, by any metric. */
export function contestOf(result: Result, fixture: string, scenario: string | null, labels: readonly string[]) {
  const rows = result.measurements.filter((row) => row.fixture === fixture && (row.scenario ?? scenario) === scenario);
  const rowOf = (variant: string, name: string) => rows.find((row) => row.variant === variant && row.metric === name);
  const medianOf = (variant: string, name: string) => rowOf(variant, name)?.value ?? null;
  // All modes ran in the same rounds, so any two can be compared, not only each with the reference.
  const findingOf = (one: string, other: string, name: string): Pick<Finding, "verdict" | "ratio" | "reason"> => {
    // A band is a share of the reference, so the earlier mode is always that, as in the table.
    const isSwapped = labels.indexOf(one) < labels.indexOf(other);
    const [before, after] = (isSwapped ? [one, other] : [other, one]).map((label) => rowOf(label, name));
    const metric = metricOf(result, name);
    if (!metric || !before || !after) return NO_VERDICT;
    const found = compareFigures(metric, [before, after], alphaOfRun(result.plan.rounds), controlsAt(result, after));
    if (!isSwapped) return found;
    const { verdict, ratio, reason } = found;
    return { verdict: verdict && MIRRORED[verdict], ratio: ratio && 1 / ratio, reason };
  };
  const verdict = (one: string, other: string, name: string): Verdict | null => findingOf(one, other, name).verdict;
  function winnerOf(name: string): Omit<SweepWinner, "goal"> | undefined {
    const ranked = labels.filter((label) => medianOf(label, name) !== null);
    const [best, ...rest] = ranked.sort((a, b) => (medianOf(a, name) ?? 0) - (medianOf(b, name) ?? 0));
    if (best === undefined) return undefined;
    const rivals = rest.filter((other) => verdict(best, other, name) !== "better");
    const isSettled = rivals.every((other) => verdict(best, other, name) === "same");
    return { leaders: [best, ...rivals], variant: isSettled ? best : null };
  }
  return { medianOf, findingOf, verdict, winnerOf };
}

function sweepOf(result: Result, fixture: string, scenario: string, labels: readonly string[]): Sweep {
  const { medianOf, verdict, winnerOf } = contestOf(result, fixture, scenario, labels);
  const modes = labels.map((variant) => ({
    variant,
    values: Object.fromEntries(
      GOALS.map((goal) => [goal, medianOf(variant, SWEEP_GOALS[goal])]),
    ) as SweepMode["values"],
    unbeaten: !labels.some(
      (other) => other !== variant && GOALS.every((goal) => verdict(other, variant, SWEEP_GOALS[goal]) === "better"),
    ),
  }));
  const winners = GOALS.flatMap((goal) => {
    const winner = winnerOf(SWEEP_GOALS[goal]);
    return winner ? [{ goal, ...winner }] : [];
  });
  return { fixture, scenario, modes, winners };
}

/** Each fixture and scenario of a `--sweep`. A mode that failed in any way takes no part. */
function sweptPlaces(result: Result) {
  if (!result.plan.sweep) return [];
  return result.fixtures
    .filter(({ kind }) => kind !== "command")
    .flatMap(({ name, scenarios, variants }) => {
      const failed = new Set(result.failures.filter(({ fixture }) => fixture === name).map(({ variant }) => variant));
      const sound = variants.filter((label) => !failed.has(label));
      return sound.length > 0 ? scenarios.map((scenario) => ({ fixture: name, scenario, labels: sound })) : [];
    });
}

export const sweepsOf = (result: Result): Sweep[] =>
  sweptPlaces(result)
    .filter(({ scenario }) => scenario.of === undefined)
    .map(({ fixture, scenario, labels }) => sweepOf(result, fixture, scenario.name, labels));

export interface StorageSweep {
  fixture: string;
  scenario: string;
  labels: string[];
  /** By `storage.wall`. Absent where no mode has that figure. */
  winner?: Omit<SweepWinner, "goal">;
}

/** One for each fixture, scenario and storage of a `--sweep`. */
export const storageSweepsOf = (result: Result): StorageSweep[] =>
  sweptPlaces(result).flatMap(({ fixture, scenario: { name: scenario }, labels }) => {
    const isMeasured = result.measurements.some(
      (row) => row.fixture === fixture && row.scenario === scenario && row.metric === "storage.wall",
    );
    if (!isMeasured) return [];
    return { fixture, scenario, labels, winner: contestOf(result, fixture, scenario, labels).winnerOf("storage.wall") };
  });
