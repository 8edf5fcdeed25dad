// Whether to trust a result's figures.
import { hasMoved, noiseOf } from "../../harness/compare/verdict.js";
import { familyOf } from "../../harness/model/metrics.js";
import type { Result } from "../../harness/model/result.js";
import { predictedNotes } from "../comparison/predicted.js";
import { listOf } from "../list.js";
import { latenessWarning } from "../storage/waits.js";
import { formatShare } from "../units.js";
import { leadingMetrics, MAIN_METRICS } from "./findings.js";
import { counted } from "./verdict.js";
import { capitalised, distinct, groupedBy, shortened, someOf, withoutStop, wordsFor } from "./words.js";

const CONTROL = "a second copy of the first variant, measured as a control,";

function controlWarnings({ controls }: Result): string[] {
  const moved = distinct(controls.filter(hasMoved).map(({ metric }) => wordsFor(metric)));
  if (moved.length === 0) return [];
  return [`Distrust ${someOf(moved)}: ${CONTROL} came out different from it. Measure again on a quiet machine.`];
}

/** Main metrics, and those that were asked for by name, give their reasons. */
function unavailableWarnings({ measurements, plan, failures }: Result): string[] {
  const failed = new Set(failures.map(({ fixture, variant }) => JSON.stringify([fixture, variant])));
  const hasFigures = measurements.some(({ value }) => value !== null);
  const missing = measurements.filter(
    ({ value, metric, fixture, variant }) =>
      value === null &&
      !failed.has(JSON.stringify([fixture, variant])) &&
      (!hasFigures || MAIN_METRICS.includes(metric) || plan.metrics.includes(metric)),
  );
  return [...groupedBy(missing, ({ reason }) => reason ?? "")].map(([reason, rows]) => {
    const metrics = distinct(rows.map(({ metric }) => wordsFor(metric)));
    const variants = someOf(distinct(rows.map(({ variant }) => variant)).map(shortened), 2);
    return `${capitalised(someOf(metrics))} could not be measured for ${variants}: ${withoutStop(reason)}.`;
  });
}

const CAVEATS = new Map([
  ["phase", "These phases are timed on the unbundled modules, not on a build that you would ship."],
  ["storage", "The storage is a model: the runs are real, and each read is delayed as on that device."],
]);

/** What the figures do not cover, and what they must not be taken for. */
export function limitsOf(result: Result): string[] {
  const told = leadingMetrics(result.measurements.filter(({ value }) => value !== null));
  const late = latenessWarning(result.storage ?? []).trim();
  return [
    ...(late ? [late] : []),
    ...distinct(told.flatMap((metric) => CAVEATS.get(familyOf(metric)) ?? [])),
    ...unavailableWarnings(result),
    ...predictedNotes(result.measurements),
  ];
}

export const warningsOf = (result: Result): string[] => [
  ...controlWarnings(result),
  ...distinct(result.warnings).map((warning) => `Warning: ${warning.replace(/\s*\r?\n\s*/g, " ")}`),
  ...limitsOf(result),
];

function noiseNotes({ controls }: Result, told: readonly string[]): string[] {
  const noises = told.flatMap((metric) => {
    const own = controls.filter((row) => row.metric === metric);
    if (own.some(hasMoved)) return [];
    const shares = own.flatMap((row) => (row.ratio !== null && noiseOf(row)) || []);
    if (shares.length === 0) return [];
    return `${formatShare(shares.reduce((a, b) => Math.max(a, b))).replace("+", "±")} in ${wordsFor(metric)}`;
  });
  return noises.length > 0 ? [`${capitalised(CONTROL)} shows noise of up to ${listOf(noises)}.`] : [];
}

function roundsNotes({ measurements, comparisons, plan }: Result, told: readonly string[]): string[] {
  const sampled = measurements.filter(({ metric, unit, value }) => told.includes(metric) && unit === "s" && value);
  const counts = distinct(sampled.map(({ samples }) => samples.length)).sort((a, b) => a - b);
  const most = counts.at(-1);
  if (most === undefined) return [];
  const runs = `${counts.length > 1 ? `${counts[0]} to ` : ""}${counted(most, "run")}`;
  const span = told.includes("wall.warm") ? ", from launch until the program exits or is ready" : "";
  // A sweep names the doubts that bear on its choice.
  const isUnsure =
    !plan.sweep && comparisons.some(({ metric, verdict }) => verdict === "unsure" && told.includes(metric));
  return [
    `Each time is the median of ${runs}${span}.${isUnsure ? " More --rounds may settle what is not known." : ""}`,
  ];
}

export function notesOf(result: Result): string[] {
  const measured = result.measurements.filter(({ value }) => value !== null);
  const told = leadingMetrics(measured);
  const others = distinct(result.measurements.filter(({ value }) => value === null).map(({ metric }) => metric)).filter(
    (metric) => !MAIN_METRICS.includes(metric) && !result.plan.metrics.includes(metric),
  );
  return [
    ...noiseNotes(result, told),
    ...roundsNotes(result, told),
    ...(others.length > 0 && measured.length > 0
      ? [
          `Some figures of ${counted(others.length, "other metric")} do not apply or could not be measured. The tables say why.`,
        ]
      : []),
  ];
}
