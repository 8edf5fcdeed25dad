// What one build gains and costs against another, in words.

import type { BudgetDoubt } from "../../harness/compare/recommendation/budgets.js";
import type { Differences } from "../../harness/compare/recommendation/index.js";
import type { Difference } from "../../harness/compare/recommendation/scales.js";
import { metricOf } from "../../harness/model/metrics.js";
import type { Result } from "../../harness/model/result.js";
import type { Preference } from "../../harness/model/result-sweep.js";
import { listOf } from "../list.js";
import { formatValue } from "../units.js";

const PLACES_NAMED = 2;
const SAME_SIZE = "about the same download";

function rangeOf(values: readonly number[], format: (value: number) => string): string {
  return [...new Set([Math.min(...values), Math.max(...values)].map(format))].join(" to ");
}

const percent = (share: number): string => `${Math.round(100 * share)}%`;
const having = (all: readonly Difference[], wanted: Difference["verdict"]) =>
  all.filter(({ verdict }) => verdict === wanted);

/** Empty where it holds in all of them. */
function whereOf(some: readonly Difference[], all: readonly Difference[]): string {
  if (some.length === all.length) return "";
  if (some.length > PLACES_NAMED) return ` in ${some.length} of ${all.length} measurements`;
  const name = ({ scenario, metric }: Difference) => `"${scenario}"${metric === "storage.wall" ? " from storage" : ""}`;
  return ` in ${listOf(some.map(name))}`;
}

/** Undefined where nothing was shown. `than` names the other build, and is empty where the reader knows it. */
function timeClause(all: readonly Difference[], than: string): string | undefined {
  if (all.length === 0) return undefined;
  const to = (word: string) => than && ` ${word} ${than}`;
  if (all.every(({ verdict }) => verdict === "same")) return `starts as quickly${to("as")}`;
  const moves = (["better", "worse"] as const)
    .map((verdict) => ({ some: having(all, verdict), word: verdict === "better" ? "sooner" : "later" }))
    .filter(({ some }) => some.length > 0)
    .map(({ some, word }, index) => {
      const shares = some.map(({ ratio }) => Math.abs((ratio ?? 1) - 1));
      return `${rangeOf(shares, percent)} ${word}${index === 0 ? to("than") : ""}${whereOf(some, all)}`;
    });
  return moves.length > 0 ? `starts ${moves.join(" but ")}` : undefined;
}

const bytesBetween = (some: readonly Difference[]): string =>
  rangeOf(
    some.map(({ value, from }) => Math.abs((value ?? 0) - (from ?? 0))),
    (bytes) => formatValue(bytes, "bytes"),
  );

function sizeClause([size]: readonly Difference[]): string[] {
  if (!size || size.verdict === null) return [];
  if (size.verdict === "same") return [SAME_SIZE];
  return [`${bytesBetween([size])} ${size.verdict === "worse" ? "more" : "less"} to download`];
}

function memoryClause(all: readonly Difference[]): string[] {
  return (["better", "worse"] as const).flatMap((verdict) => {
    const some = having(all, verdict);
    const word = verdict === "better" ? "less" : "more";
    return some.length > 0 ? `${bytesBetween(some)} ${word} memory${whereOf(some, all)}` : [];
  });
}

/** Such as "starts 41% sooner than plain, for 9 MB more to download". It names only what was shown. */
export function costOf({ time, size, memory }: Differences, than = ""): string {
  const costs = listOf([...sizeClause(size), ...memoryClause(memory)]);
  const start = timeClause(time, than);
  const isTrade = having([...time, ...size, ...memory], "worse").length > 0;
  if (start) return `${start}${costs && `, ${isTrade ? "for" : "and needs"} ${costs}`}`;
  const doubt = time.length === 0 ? "was not timed" : "was not shown to start sooner or later";
  if (costs === SAME_SIZE) return `is about as large${than && ` as ${than}`}, and ${doubt}`;
  if (!costs) return doubt + (than && ` compared with ${than}`);
  return `needs ${costs}${than && ` than ${than}`}, and ${doubt}`;
}

/** How a build falls behind another in what is preferred. */
export function lossOf(prefer: Preference, differences: readonly Difference[], than: string): string {
  const clauses = prefer === "size" ? sizeClause(differences) : memoryClause(differences);
  return (prefer === "time" && timeClause(differences, than)) || `needs ${listOf(clauses)} than ${than}`;
}

export function brokenBudget(result: Result, { metric, limit, value, scenario, from }: BudgetDoubt): string {
  const unit = metricOf(result, metric)?.unit;
  const figure = unit && value !== null ? ` is ${formatValue(value, unit)}` : "";
  return `${metric}${figure}${scenario === null ? "" : ` in "${scenario}"`}, over its budget of ${limit}${from ? ` from ${from}` : ""}`;
}
