// The answer to a history of runs.
import type { History } from "../../harness/model/history.js";
import { listOf } from "../list.js";
import type { Answer, Passage } from "../summary/answer.js";
import { leadingMetrics } from "../summary/findings.js";
import { bothValues, otherLosses } from "../summary/sentences.js";
import { counted } from "../summary/verdict.js";
import { distinct, groupedBy, quoted, shortened, someOf, wordsFor } from "../summary/words.js";
import { formatShare } from "../units.js";
import { enginesAround, type SeriesStep, stepsNewestFirst } from "./blocks.js";
import { runLabel } from "./run-labels.js";
import { sizeSentences } from "./sizes.js";

/** The largest changes. More would take the room of the steps. */
const SIZES_TOLD = 2;

const sizeOf = ({ step }: SeriesStep): number => Math.abs(step.change ?? Number.MAX_VALUE);
const hasRisen = ({ step }: SeriesStep): boolean => step.after.level > step.before.level;

function stepPhrase(one: SeriesStep): string {
  const { metric, scenario, basis, unit, reference } = one.series;
  const { change, before, after } = one.step;
  const amount = change === null ? "" : ` by ${formatShare(change).slice(1)}`;
  const levels =
    basis === "ratio"
      ? `relative to ${shortened(reference ?? "the first variant")}`
      : bothValues({ before: before.level, after: after.level, unit });
  return `${wordsFor(metric)} ${hasRisen(one) ? "rose" : "fell"}${amount}${scenario === null ? "" : ` in ${quoted(scenario)}`} (${levels})`;
}

/** The steps that one variant of one program took between the same two runs. */
function momentPassage(history: History, steps: readonly SeriesStep[]): Passage {
  const { series, step } = steps[0] as SeriesStep;
  const told = leadingMetrics(steps.map((one) => one.series));
  // The largest rise and the largest fall, since one metric can go both ways in two scenarios.
  const phrases = told.flatMap((metric) => {
    const own = steps.filter((one) => one.series.metric === metric).sort((a, b) => sizeOf(b) - sizeOf(a));
    return [own.find(hasRisen), own.find((one) => !hasRisen(one))].flatMap((one) => (one ? stepPhrase(one) : []));
  });
  const worse = steps.filter((one) => one.step.verdict === "worse").map((one) => one.series);
  const engines = enginesAround(step);
  const when = `Between ${runLabel(history, step.before.run)} and ${runLabel(history, step.after.run)}`;
  return {
    lead: `${when}, for ${shortened(series.variant)} (${shortened(series.fixture)}), ${listOf(phrases)}.`,
    items: [
      ...(engines ? [`The engine was ${engines.replace(" → ", " before, and then ")}.`] : []),
      ...otherLosses(worse, told),
    ],
    scope: { fixture: series.fixture, variant: series.variant },
    hasLoss: worse.length > 0,
  };
}

/** A passage for each lasting change, the newest first. */
function stepPassages(history: History): Passage[] {
  const moments = groupedBy(stepsNewestFirst(history), ({ series, step }) =>
    JSON.stringify([series.fixture, series.variant, step.before.run, step.after.run]),
  );
  return [...moments.values()].map((steps) => momentPassage(history, steps));
}

function historyWarnings({ series, skipped, runs }: History): string[] {
  const causes = distinct(series.flatMap(({ breaks }) => breaks.flatMap((one) => one.causes)));
  const unfollowed = series.filter(({ basis }) => basis === "none");
  const told = leadingMetrics(series);
  const unjudged = unfollowed.filter(({ metric }) => told.includes(metric));
  const failed = runs.slice(0, -1).filter(({ failures }) => failures > 0).length;
  const metrics = someOf(leadingMetrics(unjudged).map(wordsFor));
  const variants = someOf(distinct(unjudged.map(({ variant }) => variant)).map(shortened), 2);
  return [
    skipped.length > 0 && `${counted(skipped.length, "file")} had to be skipped. ${skipped[0]?.message}`,
    failed > 0 && `There were failures in ${counted(failed, "earlier run")}.`,
    causes.length > 0 && `Some figures are not compared across a change of ${someOf(causes)}.`,
    unjudged.length > 0 &&
      `No change was looked for in ${metrics} of ${variants}: such figures vary with the machine, so they are ` +
        "followed only relative to another variant of the same run.",
  ].filter((warning) => warning !== false);
}

/** How many lasting changes there are. */
export function historyLead(history: History): string {
  const { length } = history.runs;
  if (length < 2) return "There is only one run, so no change over time can show.";
  const steps = stepPassages(history).length;
  const span = `${counted(length, "run")} from ${runLabel(history, 0)} to ${runLabel(history, length - 1)} UTC`;
  const found = steps > 0 ? counted(steps, "lasting change") : "no lasting change";
  return `The ${span} show ${found}${steps > 1 ? ", told newest first" : ""}.`;
}

/** `newest` is the answer to the last run, whose problems still come first. */
export function answerOverTime(history: History, newest: Answer): Answer {
  const sizes = sizeSentences(history)
    .slice(0, SIZES_TOLD)
    .map(({ text }) => text);
  const ofNewest = (passage: Passage): Passage => ({ ...passage, lead: `Newest run: ${passage.lead}` });
  return {
    verdict: newest.verdict && ofNewest(newest.verdict),
    problems: newest.problems,
    findings: [
      { lead: historyLead(history), items: sizes },
      ...stepPassages(history),
      ...newest.findings.map(ofNewest),
    ],
    warnings: [...historyWarnings(history), ...newest.warnings],
    notes: newest.notes,
  };
}
