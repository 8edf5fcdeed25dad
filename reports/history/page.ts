import { exitCodeOf } from "../../harness/compare/exit-code.js";
import type { History } from "../../harness/model/history.js";
import type { Result } from "../../harness/model/result.js";
import type { Block } from "../blocks.js";
import { machineLine } from "../comparison/setup.js";
import { type Item, type Page, type Section, text } from "../html/content.js";
import { renderDocument } from "../html/document.js";
import { variantScales } from "../html/look.js";
import { pageOf } from "../html/page.js";
import { historyLead } from "./answer.js";
import { breakBlocks, counted, skippedBlocks, spanBlock, stepBlocks, stepsNewestFirst } from "./blocks.js";
import { columnsOf } from "./columns.js";
import { type HistoryColumns, RUN_KEYS, type Trend, WIDGET_NAMES } from "./columns-types.js";
import { runLabel } from "./run-labels.js";
import { sizeItems, stepSentences } from "./sentences.js";

/** A longer table would keep the trends out of sight. */
const MOST_UNFOLDED_ROWS = 12;

/** The newest run's names come first, so that a variant has the colour here that its own sections give it. */
function filtersOf({ series }: History, newest: Page["filters"]): Page["filters"] {
  const names = (key: keyof Page["filters"]) => [...newest[key], ...series.flatMap((one) => one[key] ?? [])];
  return {
    fixture: [...new Set(names("fixture"))],
    scenario: [...new Set(names("scenario"))],
    variant: [...new Set(names("variant"))],
    metric: [...new Set(names("metric").flatMap((metric) => [metric.replace(/\..*/, ""), metric]))].sort(),
  };
}

/** The newest run's own notices stand below the history, where they could be missed. */
function troubleBlocks(newest: Result): Block[] {
  const { length } = newest.warnings;
  if (exitCodeOf(newest) !== 0)
    return [{ kind: "notice", tone: "bad", text: "The newest run did not pass. Its Summary says why." }];
  const warning = `The newest run has ${counted(length, "warning")}, in its Summary.`;
  return length > 0 ? [{ kind: "notice", tone: "warning", text: warning }] : [];
}

function stepsSection(history: History, newest: Result): Section {
  const { length } = stepsNewestFirst(history);
  const foldedAs = length > MOST_UNFOLDED_ROWS ? `The table of ${counted(length, "step")}` : undefined;
  const items: Item[] = [
    ...text([...troubleBlocks(newest), ...skippedBlocks(history)]),
    ...text([{ kind: "paragraph", text: historyLead(history) }]),
    ...sizeItems(history),
    ...stepSentences(history),
    ...text([spanBlock(history)]),
    { kind: "text", blocks: stepBlocks(history, "page"), foldedAs },
    ...text(breakBlocks(history)),
  ];
  return { title: "History", items };
}

function trendsSection({ trends }: HistoryColumns): Section {
  const hasStep = ({ lines }: Trend) => Number(lines.some(({ steps }) => steps.length > 0));
  const widgets = [...trends.entries()]
    .filter(([, { isDefault }]) => isDefault)
    .sort(([, a], [, b]) => hasStep(b) - hasStep(a))
    .map(([index, { fixture, scenario, metric, lines }]): Item => {
      const scope = { fixture, scenario, metric, variant: lines.map(({ variant }) => variant) };
      return { kind: "widget", name: WIDGET_NAMES.trend, data: index, scope };
    });
  const guide =
    "Runs stand side by side in their order, however much time lies between them. A dashed rule marks a step, where a " +
    "figure moved to a new level. A grey bar marks a break, across which figures cannot be compared. Metrics with a " +
    "step come first, then the main ones; the Metric filter shows any other.";
  const others: Item = { kind: "widget", name: WIDGET_NAMES.otherTrends, data: null };
  return { title: "Trends", items: [...text([{ kind: "paragraph", text: guide }]), ...widgets, others] };
}

function twoRunsSection(columns: HistoryColumns): Section {
  const options = columns.runs.map(({ id, label }) => ({ value: id, label, items: [] })).reverse();
  const neighbour = { value: "", label: "The run next to it", items: [] };
  const items: Item[] = [
    { kind: "choice", key: RUN_KEYS.chosen, label: "Compare", options },
    { kind: "choice", key: RUN_KEYS.other, label: "With", options: [neighbour, ...options] },
    { kind: "widget", name: WIDGET_NAMES.twoRuns, data: columns },
  ];
  return { title: "Two runs", items };
}

/** The history, then the newest result's own page. */
export function renderHistoryPage(history: History, newest: Result): Promise<string> {
  const page = pageOf(newest);
  const filters = filtersOf(history, page.filters);
  const columns = columnsOf(history, variantScales(filters.variant));
  const last = runLabel(history, history.runs.length - 1);
  const handOver = text([{ kind: "paragraph", text: `From here on, the page shows the newest run, ${last} UTC.` }]);
  return renderDocument({
    ...page,
    subtitle: `A history of ${counted(history.runs.length, "run")}. Newest: ${last} UTC. ${machineLine(newest.machine)}`,
    filters,
    figures: [...page.figures, ...history.series],
    sections: [
      stepsSection(history, newest),
      ...(history.runs.length > 1 ? [trendsSection(columns), twoRunsSection(columns)] : []),
      ...page.sections.map((one, index) => (index === 0 ? { ...one, items: [...handOver, ...one.items] } : one)),
    ],
  });
}
