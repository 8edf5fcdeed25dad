import type { History, Series, Step, StepSide } from "../../harness/model/history.js";
import { type Block, type TableCell, textTable, withoutBlankColumns } from "../blocks.js";
import { formatPrecisely, formatShare, formatValue } from "../units.js";
import { formatRatio } from "./ratio.js";
import { runLabel } from "./run-labels.js";

/** A job summary on GitHub may hold 1 MiB, and a reader less. */
const MOST_ROWS = 100;
const MOST_STEPS = { text: MOST_ROWS, page: 2000 };
const MOST_SKIPPED = 20;
const TONES = { better: "good", worse: "bad" } as const;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
const rest = (count: number, shown: number): string[] =>
  count > shown ? [`${(count - shown).toLocaleString("en-US")} more are in --format json.`] : [];

export function enginesAround({ before, after }: Step): string {
  if (before.version === null && after.version === null) return "";
  if (before.version !== after.version) return `${before.version} → ${after.version}`;
  return before.revision === after.revision ? `${after.version}, unchanged` : `${before.revision} → ${after.revision}`;
}

export const placeOf = ({ fixture, scenario }: Series): string =>
  scenario === null ? fixture : `${fixture}, ${scenario}`;

function stepCells({ basis, unit }: Series, step: Step): TableCell[] {
  const isClose = formatValue(step.before.level, unit) === formatValue(step.after.level, unit);
  const show = ({ level }: StepSide) =>
    basis === "ratio" ? formatRatio(level) : (isClose ? formatPrecisely : formatValue)(level, unit);
  const change = [step.change === null ? "from zero" : formatShare(step.change), step.verdict].filter(Boolean);
  return [
    ...[show(step.before), show(step.after)].map((text) => ({ text })),
    { text: change.join(" "), ...(step.verdict && { tone: TONES[step.verdict] }) },
  ];
}

export interface SeriesStep {
  series: Series;
  step: Step;
}

export const stepsNewestFirst = (history: History): SeriesStep[] =>
  history.series
    .flatMap((series) => series.steps.map((step) => ({ series, step })))
    .sort((a, b) => b.step.after.run - a.step.after.run);

/** On a page the group's title names the program and scenario, so that a row starts with its metric and fits a phone. */
export function stepBlocks(history: History, medium: keyof typeof MOST_STEPS = "text"): Block[] {
  const mostRows = MOST_STEPS[medium];
  const steps = stepsNewestFirst(history);
  if (steps.length === 0) {
    return [{ kind: "list", items: [history.runs.length > 1 ? "No step was found." : "A step takes a second run."] }];
  }
  const groups = new Map<string, TableCell[][]>();
  for (const { series, step } of steps.slice(0, mostRows)) {
    const times = `${runLabel(history, step.before.run)} to ${runLabel(history, step.after.run)}`;
    const title = `${[series.variant, enginesAround(step)].filter(Boolean).join(": ")} (${times})`;
    const { fixture, variant, scenario, metric } = series;
    const [group, names] =
      medium === "page" ? [`${placeOf(series)}; ${title}`, [metric]] : [title, [fixture, scenario ?? "", metric]];
    const scope = { fixture, variant, scenario, metric };
    const row = [...names.map((text, at) => ({ text, ...(at === 0 && { scope }) })), ...stepCells(series, step)];
    groups.set(group, [...(groups.get(group) ?? []), row]);
  }
  const hasRatios = steps.some(({ series }) => series.basis === "ratio");
  const table = withoutBlankColumns({
    kind: "table",
    title: `${counted(steps.length, "step")}, newest first`,
    columns: [
      ...[...(medium === "page" ? [] : ["Fixture", "Scenario"]), "Metric"].map((title) => ({
        title,
        align: "left" as const,
      })),
      ...["Before", "After", "Change"].map((title) => ({ title, align: "right" as const })),
    ],
    groups: [...groups].map(([title, rows]) => ({ title, rows })),
    notes: [
      ...(hasRatios ? ["× marks a ratio to the reference of the same run: the median of the runs at that level."] : []),
      ...rest(steps.length, mostRows),
    ],
  });
  return [table];
}

export function breakBlocks(history: History): Block[] {
  const byRun = new Map<number, { fixtures: Set<string>; causes: Set<string> }>();
  for (const { fixture, breaks } of history.series) {
    for (const { run, causes } of breaks) {
      const entry = byRun.get(run) ?? { fixtures: new Set<string>(), causes: new Set<string>() };
      byRun.set(run, entry);
      entry.fixtures.add(fixture);
      for (const cause of causes) entry.causes.add(cause);
    }
  }
  if (byRun.size === 0) return [];
  const rows = [...byRun]
    .sort(([a], [b]) => b - a)
    .slice(0, MOST_ROWS)
    .map(([run, { fixtures, causes }]) => [runLabel(history, run), [...fixtures].join(", "), [...causes].join(", ")]);
  const notes = ["The figures that depend on it are not compared across a break.", ...rest(byRun.size, MOST_ROWS)];
  return [{ ...textTable("Breaks", ["First run after", "Fixtures", "What changed"], rows), notes }];
}

export function skippedBlocks({ skipped }: History): Block[] {
  if (skipped.length === 0) return [];
  const lines = [
    ...skipped.slice(0, MOST_SKIPPED).map(({ message }) => message),
    ...rest(skipped.length, MOST_SKIPPED),
  ];
  const text = `Skipped ${counted(skipped.length, "file")}.`;
  return [{ kind: "notice", tone: "warning", text, detail: lines.join("\n") }];
}

export function spanBlock(history: History): Block {
  const { runs, series } = history;
  const [first, last] = [runLabel(history, 0), runLabel(history, runs.length - 1)];
  const unjudged = series.filter(({ basis }) => basis === "none").length;
  const items = [`${counted(runs.length, "run")}, ${runs.length > 1 ? `${first} to ${last}` : last} UTC.`];
  if (unjudged > 0) {
    items.push(
      `${unjudged} of ${series.length} figures are not searched for steps: they vary with the machine, and have no ratio to a reference.`,
    );
  }
  return { kind: "list", items };
}

/** The steps, breaks and skipped files. They end in the heading under which the newest run's own report follows. */
export function historyBlocks(history: History): Block[] {
  return [
    { kind: "heading", text: "History" },
    spanBlock(history),
    ...skippedBlocks(history),
    ...stepBlocks(history),
    ...breakBlocks(history),
    { kind: "heading", text: `Newest run, ${runLabel(history, history.runs.length - 1)} UTC` },
  ];
}
