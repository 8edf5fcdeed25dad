import type { Result } from "../../harness/model/result.js";
import { type Available, availableRows, extremes, seriesName, shortened } from "./figures.js";
import { toJson } from "./json.js";

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** A run that ends with another code than its case fails, and gives no sample. Null for a server. */
function exitCodeOf({ fixture, variant, scenario }: Available, { endings, fixtures }: Result) {
  // A generated program has no record of its ending, since it must exit with 0.
  if (fixtures.some(({ name, kind }) => name === fixture && kind === "generated")) return 0;
  return endings?.find((one) => one.fixture === fixture && one.variant === variant && one.scenario === scenario)
    ?.exitCode;
}

/** `user`, `system` and `exit_codes` are left out where the result does not hold them: a zero would be a wrong figure. */
function entryOf(row: Available, result: Result) {
  const { fixture, variant, scenario, metric, value, samples, meanCpu } = row;
  const exitCode = exitCodeOf(row, result);
  const mean = sum(samples) / samples.length;
  const squares = sum(samples.map((sample) => (sample - mean) ** 2));
  return {
    command: shortened(seriesName(fixture, variant, scenario, metric)),
    mean,
    stddev: samples.length > 1 ? Math.sqrt(squares / (samples.length - 1)) : null,
    median: value,
    ...meanCpu,
    ...extremes(samples),
    times: samples,
    exit_codes: exitCode === undefined ? undefined : samples.map(() => exitCode),
  };
}

/**
 * As `hyperfine --export-json` (its `BenchmarkResult`), whose entries are wall times in seconds. The mean, deviation
 * and extremes agree with those of hyperfine 1.15.0 on the same times.
 */
export function toHyperfine(result: Result): string {
  const walls = availableRows(result).filter(({ metric }) => metric.startsWith("wall."));
  return toJson({ results: walls.map((row) => entryOf(row, result)) });
}
