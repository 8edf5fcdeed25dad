// What became of the size. Steps alone would not say: a size that held has none, and a small one hides among the large.
import type { History, Series } from "../../harness/model/history.js";
import type { Scope } from "../blocks.js";
import { formatDifference, formatShare, formatValue } from "../units.js";
import { runLabel } from "./run-labels.js";

/** The first that a variant has stands for its size. */
const SUBJECTS = new Map([
  ["size.installed", "installed size"],
  ["size.total", "file size"],
]);

export interface SizeSentence {
  text: string;
  scope: Scope;
  /** Signed, in bytes. */
  change: number;
}

function sentenceOf(history: History, { fixture, variant, metric, points, breaks }: Series): SizeSentence[] {
  const first = points.find(({ run }) => run >= (breaks.at(-1)?.run ?? 0));
  const last = points.at(-1);
  if (!first || last?.run !== history.runs.length - 1) return [];
  const change = last.value - first.value;
  const share = first.value === 0 ? "" : ` (${formatShare(change / first.value)})`;
  const course = change === 0 ? "the same as at" : `${formatDifference(change, "bytes")}${share} since`;
  const since = first === last ? "with no earlier run to compare" : `${course} ${runLabel(history, first.run)}`;
  const text = `The ${SUBJECTS.get(metric)} of ${variant} (${fixture}) is ${formatValue(last.value, "bytes")}, ${since}.`;
  return [{ text, change, scope: { fixture, variant, metric } }];
}

/** For each variant of the newest run, against the earliest run that no break parts from it. The largest change is first. */
export function sizeSentences(history: History): SizeSentence[] {
  const sizes = new Map<string, Series>();
  for (const metric of SUBJECTS.keys()) {
    for (const series of history.series.filter((one) => one.metric === metric)) {
      const key = JSON.stringify([series.fixture, series.variant]);
      if (!sizes.has(key)) sizes.set(key, series);
    }
  }
  return [...sizes.values()]
    .flatMap((series) => sentenceOf(history, series))
    .sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
}
