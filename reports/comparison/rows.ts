import { PART_NAMES } from "../../harness/model/parts.js";
import { type MetricRow, splitMetric, valuesOf } from "./fixture-view.js";
import type { Footnotes } from "./footnotes.js";

export const GROUP_TITLES = {
  size: "Size",
  pages: "Pages",
  memory: "Memory",
  time: "Time",
  storage: "Slow storage",
  other: "Other",
};

/** Results declare the reads and bytes of a start on storage under time, since format 1 has no group for them. */
export const groupOf = ({ metric, declared }: MetricRow): keyof typeof GROUP_TITLES =>
  splitMetric(metric).family === "storage" ? "storage" : (declared?.group ?? "other");

const partOf = (row: MetricRow): string => splitMetric(row.metric).part;

/** Parts that no variant has, such as machine code. A part that exists and is never touched is news, and stays. */
function withoutAbsentParts(rows: MetricRow[]): MetricRow[] {
  const found = new Set(rows.filter((row) => valuesOf(row).some((value) => value !== 0)).map(partOf));
  const absent = new Set<string>(PART_NAMES.filter((part) => !found.has(part)));
  const isZero = (row: MetricRow) => [...row.measurements.values()].every(({ value }) => value === 0);
  const kept = rows.filter((row) => !(row.declared && absent.has(partOf(row)) && isZero(row)));
  return kept.length > 0 ? kept : rows;
}

/** The rows to print, in order. Those without any value go into `footnotes`, unless that would split a pair. */
export function chooseRows(all: MetricRow[], footnotes: Footnotes): MetricRow[] {
  const rows = withoutAbsentParts(all).toSorted((one, other) => one.rank - other.rank);
  const pairOf = (row: MetricRow) => JSON.stringify([row.scenario, row.metric.replace(/^resident\./, "touched.")]);
  const measured = new Set(rows.filter((row) => valuesOf(row).length > 0).map(pairOf));
  const shown = rows.filter((row) => measured.has(pairOf(row)));
  const shownMetrics = new Set(shown.map(({ metric }) => metric));
  for (const row of rows.filter((candidate) => !measured.has(pairOf(candidate)))) {
    const name = shownMetrics.has(row.metric) ? `${row.metric} in ${row.scenario}` : row.metric;
    for (const { reason } of row.measurements.values()) if (reason) footnotes.fold(reason, name);
  }
  return shown;
}
