import { metricOf } from "../../harness/model/metrics.js";
import type { Result } from "../../harness/model/result.js";
import { type Available, availableRows, extremes, scaled, seriesName } from "./figures.js";
import { toJson } from "./json.js";

function entryOf({ fixture, variant, scenario, metric, unit, value, samples }: Available) {
  // A series keeps one unit whatever its size, or a change of unit would look like a change of value.
  const [shownUnit, factor] = unit === "s" ? ["ms", 1000] : [unit, 1];
  const { min, max } = extremes(samples);
  const spread = { range: `${scaled(min, factor)}..${scaled(max, factor)}`, extra: `median of ${samples.length}` };
  return {
    name: seriesName(fixture, variant, scenario, metric),
    unit: shownUnit,
    value: scaled(value, factor),
    ...(samples.length > 1 ? spread : {}),
  };
}

/**
 * For `tool: customSmallerIsBetter`, which would raise an alert at any count that grew, good or bad. The shape is what
 * the action's src/extract.ts parses.
 */
export function toGithubActionBenchmark(result: Result): string {
  const rows = availableRows(result).filter(({ metric }) => metricOf(result, metric)?.hasDirection);
  return toJson(rows.map(entryOf));
}
