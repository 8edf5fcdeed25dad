import { unknownName } from "../model/errors.js";
import { FIRST_RELEASE_METRICS, familyOf, type Metric } from "../model/metrics.js";
import { PROBES } from "./probes/index.js";

/** Tables keep the first release's order. A later metric follows the last of its family. */
function placeOf({ name }: Metric): number {
  const own = FIRST_RELEASE_METRICS.findIndex((known) => known.name === name);
  const relative = FIRST_RELEASE_METRICS.findLastIndex((known) => familyOf(known.name) === familyOf(name));
  return own >= 0 ? own : relative >= 0 ? relative + 0.5 : FIRST_RELEASE_METRICS.length;
}

/** All that the probes declare, in the order of the tables. */
export const METRICS: readonly Metric[] = PROBES.flatMap(({ metrics }) => metrics).sort(
  (a, b) => placeOf(a) - placeOf(b),
);

export const findMetric = (name: string): Metric | undefined => METRICS.find((metric) => metric.name === name);

/** Expands names and first parts (`size`, `wall.warm`), in the order of the tables. No names gives the default set. */
export function selectMetrics(typed: readonly string[]): Metric[] {
  if (typed.length === 0) return METRICS.filter((definition) => !definition.onRequest);
  const valid = new Set(METRICS.flatMap(({ name }) => [name, familyOf(name)]));
  const unknown = typed.find((name) => !valid.has(name.toLowerCase()));
  if (unknown !== undefined) {
    const remedy = "Start-up time is wall, and memory is rss. `bench list` shows them all.";
    throw unknownName("metric", unknown, [...valid], remedy);
  }
  const wanted = new Set(typed.map((name) => name.toLowerCase()));
  // A first part brings in what is on request only if it stands for nothing else.
  const withDefaults = new Set(selectMetrics([]).map(({ name }) => familyOf(name)));
  return METRICS.filter(({ name, onRequest }) => {
    const family = familyOf(name);
    return wanted.has(name) || (wanted.has(family) && !(onRequest && withDefaults.has(family)));
  });
}
