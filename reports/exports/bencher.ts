import type { Result } from "../../harness/model/result.js";
import { type Available, availableRows, extremes, scaled, seriesName, shortened } from "./figures.js";
import { toJson } from "./json.js";

interface Measure {
  slug: string;
  factor: number;
}

const NANOSECONDS = 1e9;

/** Bencher fixes their units: nanoseconds, but for `build-time` in seconds. */
const BUILT_IN = new Map<string, Measure>([
  ["wall.warm", { slug: "latency", factor: NANOSECONDS }],
  ["cpu", { slug: "cpu-time", factor: NANOSECONDS }],
  ["build.wall", { slug: "build-time", factor: 1 }],
  ["size.total", { slug: "file-size", factor: 1 }],
  ["instructions", { slug: "instructions", factor: 1 }],
]);

/** The format has no field for a unit, so the slug says it. */
function ownMeasure({ metric, unit }: Available): Measure {
  const stem = metric.replaceAll(".", "-");
  return unit === "s" ? { slug: `${stem}-ns`, factor: NANOSECONDS } : { slug: `${stem}-${unit}`, factor: 1 };
}

function figuresOf({ value, samples }: Available, factor: number) {
  const { min, max } = extremes(samples);
  const bounds = samples.length > 1 ? { lower_value: scaled(min, factor), upper_value: scaled(max, factor) } : {};
  return { value: scaled(value, factor), ...bounds };
}

/**
 * Bencher Metric Format, as in Bencher's JSON schema, with the built-in measures of its source. Each metric is a
 * measure of its own, because Bencher sets thresholds by measure.
 */
export function toBencher(result: Result): string {
  const benchmarks: Record<string, Record<string, ReturnType<typeof figuresOf>>> = {};
  for (const row of availableRows(result)) {
    const name = shortened(seriesName(row.fixture, row.variant, row.scenario));
    const { slug, factor } = BUILT_IN.get(row.metric) ?? ownMeasure(row);
    benchmarks[name] ??= {};
    benchmarks[name][slug] = figuresOf(row, factor);
  }
  return toJson(benchmarks);
}
