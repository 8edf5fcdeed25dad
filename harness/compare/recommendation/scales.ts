// How two builds differ in time, size and memory, over all of a program's scenarios.

import { metricOf } from "../../model/metrics.js";
import type { FixtureRecord, Judgement, Result } from "../../model/result.js";
import type { Preference } from "../../model/result-sweep.js";
import { judgeValues } from "../judge.js";
import { contestOf, SWEEP_GOALS } from "../sweep.js";

/** A download that is less than this share smaller is no reason for a build with more steps or options. */
export const TRIVIAL_SIZE = 0.01;

const METRICS: Record<Preference, readonly string[]> = {
  time: [SWEEP_GOALS.fastest, "storage.wall"],
  size: [SWEEP_GOALS.smallest],
  memory: [SWEEP_GOALS.leanest],
};

export interface Place {
  metric: string;
  /** Null for a size. */
  scenario: string | null;
}

export interface Difference extends Place, Pick<Judgement, "verdict" | "ratio" | "reason"> {
  /** The two medians. */
  value: number | null;
  from: number | null;
}

export interface Scale {
  /** Where any build has a figure. */
  places: Place[];
  medianAt(variant: string, place: Place): number | null;
  /** `one` against `other`, in each place. */
  differences(one: string, other: string): Difference[];
}

export type Scales = Record<Preference, Scale>;

export function scalesOf(result: Result, { name, scenarios, variants }: FixtureRecord): Scales {
  const names = [null, ...scenarios.map((scenario) => scenario.name)];
  const contests = new Map(names.map((scenario) => [scenario, contestOf(result, name, scenario, variants)]));
  const medianAt: Scale["medianAt"] = (variant, { metric, scenario }) =>
    contests.get(scenario)?.medianOf(variant, metric) ?? null;

  function difference(one: string, other: string, place: Place): Difference {
    const [value, from] = [medianAt(one, place), medianAt(other, place)];
    const found = contests.get(place.scenario)?.findingOf(one, other, place.metric);
    const { verdict = null, ratio = null, reason } = found ?? {};
    const size = place.metric === SWEEP_GOALS.smallest && metricOf(result, place.metric);
    const band = { relative: TRIVIAL_SIZE, absolute: 0 };
    const isTrivial =
      size &&
      value !== null &&
      from !== null &&
      judgeValues({ ...size, band }, Math.min(value, from), Math.max(value, from)).verdict === "same";
    return { ...place, value, from, ratio, reason, verdict: isTrivial ? "same" : verdict };
  }

  function scaleOf(metrics: readonly string[]): Scale {
    const rows = result.measurements.filter((row) => row.fixture === name && row.value !== null);
    const places = metrics
      .flatMap((metric) => names.map((scenario) => ({ metric, scenario })))
      .filter(({ metric, scenario }) => rows.some((row) => row.metric === metric && row.scenario === scenario));
    // Judging is quadratic in the rounds, and each preference asks about the same pairs.
    const known = new Map<string, Difference[]>();
    const differences: Scale["differences"] = (one, other) => {
      const key = JSON.stringify([one, other]);
      const found = known.get(key) ?? places.map((place) => difference(one, other, place));
      known.set(key, found);
      return found;
    };
    return { places, medianAt, differences };
  }
  return { time: scaleOf(METRICS.time), size: scaleOf(METRICS.size), memory: scaleOf(METRICS.memory) };
}
