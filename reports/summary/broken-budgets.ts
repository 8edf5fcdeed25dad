// A gate's broken budgets, for a reader who has never set one.
import type { Check } from "../../harness/model/result.js";
import { causeLines } from "../causes.js";
import { isUnlikeValues } from "../comparison/cells.js";
import { formatShare, formatValue } from "../units.js";
import { bothValues } from "./sentences.js";
import { capitalised, quoted, wordsAndName } from "./words.js";

function figureOf({ from, value, referenceValue: before, ratio, unit }: Check): string {
  if (value === null) return "is over its budget";
  if (from === null || before === null) return `is ${formatValue(value, unit)}`;
  const values = bothValues({ before, after: value, unit });
  if (ratio === null) return `rose ${values}`;
  const evidence = isUnlikeValues({ ratio }, before, value) ? `run for run; the median went ${values}` : values;
  return `rose by ${formatShare(ratio - 1).slice(1)} (${evidence})`;
}

function sentenceOf(check: Check): string {
  const { metric, scenario, limit, isDefault, freshRounds } = check;
  const place = scenario === null ? "" : ` in ${quoted(scenario)}`;
  const allowed = limit.replace(/, and at least (.*)/, " or $1, whichever is more");
  const again = freshRounds ? " Measuring again confirmed it." : "";
  const budget = `${isDefault ? "The default" : "Its"} budget is ${allowed}.`;
  return `${capitalised(wordsAndName(metric))}${place} ${figureOf(check)}. ${budget}${again}`;
}

/** Of one variant. What grew most follows the first figure, where a full screen cannot cut it. */
export function brokenItems(checks: readonly Check[]): string[] {
  const [figures, causes] = [checks.map(sentenceOf), causeLines(checks)];
  return [...figures.splice(0, 1), ...causes.splice(0, 1), ...figures, ...causes];
}
