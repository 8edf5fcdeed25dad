// Stored verdicts, put into sentences.
import { type Finding as Judgement, WITHIN_NOISE } from "../../harness/compare/verdict.js";
import type { Unit } from "../../harness/model/metrics.js";
import { PART_NAMES } from "../../harness/model/parts.js";
import { formatChange, formatInterval, isUnlikeValues } from "../comparison/cells.js";
import { listOf } from "../list.js";
import { formatPrecisely, formatValue } from "../units.js";
import { capitalised, distinct, groupedBy, quoted, shortened, someOf, withoutStop, wordsFor } from "./words.js";

/** One figure before and after, within a run or across two. */
export interface Change {
  metric: string;
  scenario: string | null;
  unit: Unit;
  before: number;
  after: number;
  judgement: Judgement;
  /** Across runs, the label that a time was divided by. The change is then not that of the two values. */
  relativeTo?: string;
}

/** Beyond this many, only the scenario with the largest change is given. */
const SCENARIOS_NAMED = 3;

const having = (changes: readonly Change[], wanted: Judgement["verdict"]) =>
  changes.filter(({ judgement }) => judgement.verdict === wanted);
const amountOf = ({ judgement, unit }: Change): string => formatChange(judgement, unit).replace(/^[+-]/, "");
const reachOf = ({ judgement: { ratio } }: Change): number => (ratio === null ? 0 : Math.abs(Math.log(ratio)));
const largestOf = (changes: readonly Change[]): Change =>
  changes.reduce((largest, one) => (reachOf(one) > reachOf(largest) ? one : largest));

export const scenarioCount = (rows: readonly { scenario: string | null }[]): number =>
  distinct(rows.flatMap(({ scenario }) => scenario ?? [])).length;

export function bothValues({ before, after, unit }: Pick<Change, "before" | "after" | "unit">): string {
  const format =
    before !== after && formatValue(before, unit) === formatValue(after, unit) ? formatPrecisely : formatValue;
  return `from ${format(before, unit)} to ${format(after, unit)}`;
}

/** `scenarios` is how many there are in all. A lone one needs no naming. */
export function placeOf(rows: readonly { scenario: string | null }[], scenarios: number): string {
  const names = rows.flatMap(({ scenario }) => (scenario === null ? [] : quoted(scenario)));
  if (scenarios < 2 || names.length === 0) return "";
  if (names.length === scenarios) return scenarios === 2 ? " in both scenarios" : ` in all ${scenarios} scenarios`;
  return ` in ${names.length > SCENARIOS_NAMED ? `${names.length} of ${scenarios} scenarios` : listOf(names)}`;
}

function evidenceOf(change: Change): string {
  if (change.relativeTo !== undefined) return ` (relative to ${shortened(change.relativeTo)} in each run)`;
  const isUnlike = isUnlikeValues(change.judgement, change.before, change.after);
  return ` (${isUnlike ? "run for run; the median goes " : ""}${bothValues(change)})`;
}

function movedClause(verb: string, changes: readonly Change[], scenarios: number): string {
  const told = (one: Change) => `by ${amountOf(one)}${placeOf([one], scenarios)}${evidenceOf(one)}`;
  if (changes.length <= SCENARIOS_NAMED) return `${verb} ${listOf(changes.map(told))}`;
  return `${verb}${placeOf(changes, scenarios)}, at most ${told(largestOf(changes))}`;
}

function clauseOf(verdict: Judgement["verdict"], changes: readonly Change[], scenarios: number): string {
  const place = placeOf(changes, scenarios);
  const lone = changes.length === 1 ? changes[0] : undefined;
  if (verdict === "better") return movedClause("falls", changes, scenarios);
  if (verdict === "worse") return movedClause("rises", changes, scenarios);
  if (verdict === "same") {
    const value = lone
      ? ` (${lone.before === lone.after ? formatValue(lone.after, lone.unit) : bothValues(lone)})`
      : "";
    return `shows no change that matters${place}${value}`;
  }
  if (verdict === "unsure") {
    if (lone?.judgement.reason === WITHIN_NOISE) {
      const verb = (lone.judgement.ratio ?? 1 + (lone.judgement.difference ?? 0)) < 1 ? "fall" : "rise";
      return `${movedClause(`seems to ${verb}`, changes, scenarios)}, but that is within the noise`;
    }
    const interval = lone && formatInterval(lone.judgement, lone.unit);
    return `may or may not have changed enough to matter${place}${interval ? ` (anywhere from ${interval})` : ""}`;
  }
  const reasons = distinct(
    changes.map(({ judgement }) => withoutStop(judgement.reason ?? "the result gives no reason")),
  );
  const judged = lone ? `goes ${bothValues(lone)}${place}, but has no verdict` : `has no verdict${place}`;
  return `${judged} (${reasons.join("; ")})`;
}

/** What became of one metric, in every scenario. */
export function metricSentence(metric: string, changes: readonly Change[]): string {
  const own = changes.filter((change) => change.metric === metric);
  const clauses = (["worse", "better", "same", "unsure", null] as const).flatMap((verdict) => {
    const alike = having(own, verdict);
    return alike.length > 0 ? clauseOf(verdict, alike, scenarioCount(changes)) : [];
  });
  return `${capitalised(wordsFor(metric))} ${clauses.join("; it ")}.`;
}

function amountPhrases(verdict: "better" | "worse", changes: readonly Change[], scenarios: number): string[] {
  return [...groupedBy(having(changes, verdict), ({ metric }) => metric)].map(([metric, own]) => {
    const most = distinct(own.map(amountOf)).length > 1 ? "up to " : "";
    const place = own.length === scenarios ? "" : placeOf(own, scenarios).replace(/^ (.*)/s, " ($1)");
    return `${wordsFor(metric)} by ${most}${amountOf(largestOf(own))}${place}`;
  });
}

/**
 * The predicate of a sentence that gives the gains and the costs among `changes`, and a second sentence for what is
 * not known, so that the two stay true without the details.
 */
export function gainsAndCosts(
  changes: readonly Change[],
  scenarios: number,
  otherCosts: readonly string[] = [],
): string {
  const gains = amountPhrases("better", changes, scenarios);
  const costs = [...amountPhrases("worse", changes, scenarios), ...otherCosts];
  const byMetric = [...groupedBy(changes, ({ metric }) => metric)];
  const isDoubtful = ({ judgement: { verdict } }: Change) => verdict === null || verdict === "unsure";
  const unmoved = byMetric.filter(([, own]) => having(own, "better").length + having(own, "worse").length === 0);
  const named = (isWanted: boolean) =>
    unmoved.filter(([, own]) => own.some(isDoubtful) === isWanted).map(([metric]) => wordsFor(metric));
  const [same, unknown] = [named(false), named(true)];
  const moved = [
    ...(gains.length > 0 ? [`cuts ${listOf(gains)}`] : []),
    ...(costs.length > 0 ? [`raises ${listOf(costs)}`] : []),
  ].join(", but ");
  const known = moved || (same.length > 0 ? `shows no change that matters in ${listOf(same)}` : "");
  if (!known) return `shows no certain change in ${listOf(unknown)}.`;
  return `${known}.${unknown.length > 0 ? ` Whether ${listOf(unknown)} changed enough to matter is not known.` : ""}`;
}

/** So that good headlines do not hide a loss elsewhere. Where the size is told, so are the parts that explain it. */
export function otherLosses(worse: readonly { metric: string }[], told: readonly string[]): string[] {
  const covered = [...told, ...(told.includes("size.total") ? PART_NAMES.map((part) => `size.${part}`) : [])];
  const names = distinct(worse.map(({ metric }) => metric)).filter((metric) => !covered.includes(metric));
  return names.length > 0 ? [`Other figures are worse: ${someOf(names.map(wordsFor))}.`] : [];
}

export const isWorse = ({ judgement }: Change): boolean => judgement.verdict === "worse";
