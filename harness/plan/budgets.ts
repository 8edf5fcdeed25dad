import { findMetric, METRICS } from "../measure/metrics.js";
import type { Limit } from "../model/check.js";
import { UsageError, unknownName } from "../model/errors.js";
import type { Metric } from "../model/metrics.js";
import { parseQuantity } from "../model/quantity.js";

export interface Budget {
  metric: Metric;
  limit: Limit;
  fixture?: string;
  scenario?: string;
  variant?: string;
  /** Its scenario is known to exist, though under another name of the program. */
  isDeclared?: boolean;
}

const EXAMPLES = { bytes: "40 MB", s: "25 ms", count: "700" };

const FLOOR = /(?<=%)[\s,]*(?:and\s+)?(?:at\s+least\s*)?\+?(?=[\d.])/i;

export function parseBudget(metricName: string, typed: string | number): Budget {
  const metric = findMetric(metricName.trim().toLowerCase());
  if (!metric) {
    const names = METRICS.map(({ name }) => name);
    throw unknownName(
      "metric",
      metricName,
      names,
      "A budget takes one metric's whole name, such as wall.warm or size.total.",
    );
  }
  const text = String(typed).trim();
  const isGrowth = text.startsWith("+");
  const [amount = "", floor] = text.replace(/^\+\s*/, "").split(FLOOR, 2);
  const percent = isGrowth ? /^(\d+(?:\.\d+)?)\s*%$/.exec(amount)?.[1] : undefined;
  const quantity = floor === undefined ? parseQuantity(amount, metric.unit) : undefined;
  // Without a floor of its own, a share keeps the metric's, below which a change cannot be measured reliably.
  const absolute = floor === undefined ? metric.band.absolute : parseQuantity(floor, metric.unit);
  if (percent !== undefined && absolute !== undefined) {
    return { metric, limit: { text, kind: "growth", band: { relative: Number(percent) / 100, absolute } } };
  }
  if (quantity === undefined) {
    const example = EXAMPLES[metric.unit];
    throw new UsageError(
      `Cannot read the budget ${JSON.stringify(text)} of ${metric.name}. ` +
        `Write a ceiling such as "${example}", or growth such as "+5%", "+${example}" or "+5%, and at least ${example}".`,
    );
  }
  const limit: Limit = isGrowth
    ? { text, kind: "growth", band: { relative: 0, absolute: quantity } }
    : { text, kind: "absolute", most: quantity };
  return { metric, limit };
}

/** The metric's own band, for a metric that is gated without a budget. */
export function ownBand(metric: Metric): Budget {
  return { metric, limit: { text: `+${metric.band.relative * 100}%`, kind: "growth", band: metric.band } };
}

/** Sizes get room, since almost every commit adds some bytes. */
export const DEFAULT_BUDGETS: readonly Budget[] = [
  parseBudget("size.total", "+1%"),
  parseBudget("size.payload", "+5%, and at least 16 kB"),
  parseBudget("size.installed", "+5%, and at least 16 kB"),
  parseBudget("rss.peak", "+3%"),
  parseBudget("wall.warm", "+3%"),
];

/** These need an observed or traced run, which not every machine allows, so only `--strict` adds them. */
export const STRICT_BUDGETS: readonly Budget[] = [
  parseBudget("loaded.bytes", "+5%, and at least 16 kB"),
  parseBudget("count.processes", "+0"),
  parseBudget("rss.tree", "+10%"),
];
