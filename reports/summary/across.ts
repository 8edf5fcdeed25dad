// The answer to two runs.
import type { CrossRow, LoneRow, ResultComparison } from "../../harness/compare/compare-results.js";
import { PREDICTED } from "../comparison/predicted.js";
import type { Answer, Passage } from "./answer.js";
import { leadingMetrics } from "./findings.js";
import { loadedReason, partReasons } from "./reasons.js";
import {
  type Change,
  gainsAndCosts,
  isWorse,
  metricSentence,
  otherLosses,
  placeOf,
  scenarioCount,
} from "./sentences.js";
import { counted } from "./verdict.js";
import { distinct, groupedBy, shortened, someOf, wordsFor } from "./words.js";

const changeOf = (row: CrossRow): Change => ({
  ...{ metric: row.metric, scenario: row.scenario, unit: row.unit, before: row.old, after: row.new },
  judgement: row,
  relativeTo: row.reference,
});

function variantPassage(rows: readonly CrossRow[], { loaded = [] }: ResultComparison, older: string): Passage {
  const { fixture, variant } = rows[0] as CrossRow;
  const changes = rows.map(changeOf);
  const told = leadingMetrics(changes);
  const leading = told.flatMap((metric) => changes.filter((one) => one.metric === metric));
  const amountOf = (metric: string) => {
    const row = rows.find((one) => one.metric === metric);
    return row && row.new - row.old;
  };
  const scenarios = scenarioCount(changes);
  const files = loaded.find((one) => one.fixture === fixture && one.variant === variant);
  const hasVerdict = (metric: string) => rows.some((row) => row.metric === metric && row.verdict !== null);
  const sentenceOf = (metric: string) =>
    [
      metricSentence(metric, changes),
      ...(metric === "size.total" && amountOf(metric) ? partReasons(amountOf, true) : []),
    ].join(" ");
  return {
    lead: `Against ${older}, ${shortened(variant)} (${shortened(fixture)}) ${gainsAndCosts(leading, scenarios)}`,
    items: [
      ...told.filter(hasVerdict).map(sentenceOf),
      ...(files ? loadedReason(files, true, placeOf([files], scenarios)) : []),
      ...otherLosses(changes.filter(isWorse), [...told, ...(files ? ["loaded.bytes"] : [])]),
      ...told.filter((metric) => !hasVerdict(metric)).map(sentenceOf),
    ],
    hasLoss: changes.some(isWorse),
  };
}

function loneWarnings(rows: readonly LoneRow[], run: string): string[] {
  if (rows.length === 0) return [];
  const metrics = someOf(leadingMetrics(rows).map(wordsFor));
  const variants = someOf(distinct(rows.map(({ variant }) => variant)).map(shortened), 2);
  return [`Only the ${run} run has ${counted(rows.length, "figure")}, such as ${metrics}, of ${variants}.`];
}

const DIFFERENCE_WORDS = {
  ...{ engine: "the engine", fixture: "the program", scenario: "a scenario's arguments", command: "the command" },
  ...{ machine: "the machine", "page-method": "the way of counting pages", harness: "the release of coldbench" },
};

const NEEDS_ONE_RUN =
  "Time and memory vary with the machine, so two runs compare them only relative to a first variant that both share. " +
  "For a direct verdict, measure both sides in one run, as --against does.";

/** `older` is what the sentences call the first run. */
export function answerAcross(comparison: ResultComparison, older = "the older run"): Answer {
  const { comparisons, differences, warnings, added, lost } = comparison;
  const groups = groupedBy(comparisons, ({ fixture, variant }) => JSON.stringify([fixture, variant]));
  const findings = [...groups.values()].map((rows) => variantPassage(rows, comparison, older));
  const unmatched = { lead: "No figure has the same program, label, scenario and metric in both runs.", items: [] };
  const differing = distinct(differences.map(({ kind }) => DIFFERENCE_WORDS[kind]));
  return {
    problems:
      warnings.length > 0 ? [{ lead: "Not all went well in these runs:", tone: "warning", items: warnings }] : [],
    findings: findings.length > 0 ? findings.sort((a, b) => Number(b.hasLoss) - Number(a.hasLoss)) : [unmatched],
    warnings: [
      ...(differing.length > 0 ? [`The two runs differ in ${someOf(differing, differing.length)}.`] : []),
      ...(comparisons.some(({ obstacle }) => obstacle === "no-shared-reference") ? [NEEDS_ONE_RUN] : []),
      ...loneWarnings(lost, "older"),
      ...loneWarnings(added, "newer"),
    ],
    notes: comparisons.some(({ predicted }) => predicted) ? [`${PREDICTED}. The tables mark these figures.`] : [],
  };
}
