import type { Comparison, Verdict } from "../../harness/model/result.js";
import type { FixtureView, MetricRow } from "../comparison/fixture-view.js";
import { Footnotes } from "../comparison/footnotes.js";
import { chooseRows } from "../comparison/rows.js";

/** What a reader asks about first, in that order. */
export const MAIN_METRICS: readonly string[] = [
  ...["wall.warm", "storage.wall", "rss.peak", "size.total", "size.installed"],
  ...["instructions", "phase.compile", "phase.link", "phase.evaluate"],
];

/** These speak where a run has no main time. */
const STAND_INS = ["wall.cold", "touched.payload", "decode.load", "decode.depth"];
const MOST_OTHERS = 4;

export const HEADLINES: ReadonlySet<string> = new Set([...MAIN_METRICS, ...STAND_INS, "size.payload"]);

/** The metrics that a summary tells, of those that these rows have. */
export function leadingMetrics(rows: readonly { metric: string }[]): string[] {
  const measured = new Set(rows.map(({ metric }) => metric));
  const hasTime = measured.has("wall.warm") || measured.has("storage.wall");
  const leading = [...MAIN_METRICS, ...(hasTime ? [] : STAND_INS)].filter((metric) => measured.has(metric));
  return leading.length > 0 ? leading : [...measured].slice(0, MOST_OTHERS);
}

export type Standing = Verdict | "no verdict";

/** A comparison of two values that were both measured. */
export interface Finding {
  row: MetricRow;
  comparison: Comparison;
  before: number;
  after: number;
  standing: Standing;
}

export const isDoubtful = ({ standing }: Finding): boolean => !["better", "worse", "same"].includes(standing);

/** The rows that the tables show, in their order. */
export const shownRows = ({ rows }: FixtureView): MetricRow[] => chooseRows(rows, new Footnotes());

export function findingsOf(row: MetricRow): Finding[] {
  return [...row.comparisons.values()].flatMap((comparison) => {
    const [before, after] = [comparison.reference, comparison.variant].map(
      (label) => row.measurements.get(label)?.value,
    );
    if (typeof before !== "number" || typeof after !== "number") return [];
    return [{ row, comparison, before, after, standing: comparison.verdict ?? "no verdict" }];
  });
}
