import type { History, HistoryRun } from "../../harness/model/history.js";

/** Where an ISO time ends after its minute, its second and its millisecond. */
const ENDS = [16, 19, 23];

const stampOf = ({ createdAt }: HistoryRun): string => new Date(createdAt).toISOString().replace("T", " ");

/** Each entry's place among its equals, from 1, and how many these are. */
export function amongEquals(texts: readonly string[]): { place: number; count: number }[] {
  const counts = new Map<string, number>();
  const places = texts.map((text) => counts.set(text, (counts.get(text) ?? 0) + 1).get(text) ?? 1);
  return texts.map((text, at) => ({ place: places[at] ?? 1, count: counts.get(text) ?? 1 }));
}

/** The time in UTC, no finer than tells a run from the others. Runs of one instant are numbered. */
function labelsOf(runs: readonly HistoryRun[]): string[] {
  const stamps = runs.map(stampOf);
  const equals = ENDS.map((end) => amongEquals(stamps.map((stamp) => stamp.slice(0, end))));
  return stamps.map((stamp, at) => {
    const end = ENDS[equals.findIndex((level) => level[at]?.count === 1)];
    return end ? stamp.slice(0, end) : `${stamp.slice(0, ENDS[1])} (${equals.at(-1)?.[at]?.place})`;
  });
}

const known = new WeakMap<readonly HistoryRun[], string[]>();

/** What every table, sentence, axis and list calls that run. */
export function runLabel({ runs }: History, run: number): string {
  const labels = known.get(runs) ?? labelsOf(runs);
  known.set(runs, labels);
  return labels[run] ?? "";
}
