// Runs in the page.
import type { TopLevelSpec } from "vega-lite";
import type { Chart } from "../html/content.js";
import { formatted, INK, legendFor } from "../html/look.js";
import { formatPrecisely, formatShare, formatValue } from "../units.js";
import type { Line, RunColumns, Trend } from "./columns-types.js";
import { formatRatio } from "./ratio.js";

/** Estimates in pixels, for laying out the steps' labels. */
const AXIS_WIDTH = 70;
const LETTER_WIDTH = 7.5;
const TICK_WIDTH = 130;
const LINE_HEIGHT = 14;
const MOST_LABEL_LINES = 4;
const LONGEST_UNBROKEN = 24;
const SHAPES_PER_LINE = 8;
/** An axis spans at least this share of its largest figure, so that its three-digit labels differ. */
const LEAST_SPAN = 0.06;

function pointsOf(trend: Trend, line: Line, order: number, field: "value" | "ratio", runs: readonly RunColumns[]) {
  const column = line[field];
  const spacing = Math.ceil(runs.length / SHAPES_PER_LINE);
  return column.flatMap((figure, at) => {
    const run = at + line.firstRun;
    if (figure === null) return [];
    const stretch = line.breaks.filter((one) => one.run <= run).length;
    const isEdge =
      at === 0 || at === column.length - 1 || line.breaks.some((one) => one.run === run || one.run === run + 1);
    // Lines that coincide take turns to show their shapes.
    const hasShape = isEdge || (run + Math.floor((order * spacing) / trend.lines.length)) % spacing === 0;
    if (!hasShape && figure === column[at - 1] && figure === column[at + 1]) return [];
    const [value, low, high] = [line.value[at] ?? 0, line.low[at], line.high[at]];
    const interval = low && high ? ` (${formatRatio(low)} to ${formatRatio(high)})` : "";
    const shown = (line.basis === "value" ? formatPrecisely : formatValue)(value, trend.unit);
    const reading = field === "ratio" ? `${formatRatio(figure)} the reference${interval}\n${shown}` : shown;
    const tip = `${line.label}\n${runs[run]?.label} UTC\n${reading}`;
    return [{ label: line.label, run, figure, stretch, opacity: Number(hasShape), tip }];
  });
}

/** One mark per run with a step. The largest steps are labelled first; one that finds no room keeps its tooltip. */
function stepMarks(lines: readonly Line[], runs: readonly RunColumns[], plotWidth: number) {
  const steps = lines.flatMap(({ label, steps }) => steps.map((step) => ({ ...step, label })));
  steps.sort((a, b) => Math.abs(b.change ?? 1) - Math.abs(a.change ?? 1));
  const taken: [number, number][] = [];
  return [...new Set(steps.map(({ run }) => run))].map((run) => {
    const own = steps.filter((step) => step.run === run);
    const text = [...new Set(own.map(({ engines }) => engines).filter(Boolean))]
      .flatMap((pair) => (pair.length > LONGEST_UNBROKEN ? pair.split(/ (?=→)/) : pair))
      .slice(0, MOST_LABEL_LINES);
    const half = Math.min(plotWidth, Math.max(0, ...text.map(({ length }) => length)) * LETTER_WIDTH) / 2;
    const x = (plotWidth * run) / (runs.length - 1 || 1);
    const centre = Math.min(Math.max(x, half), plotWidth - half);
    const isLabelled = text.length > 0 && taken.every(([from, to]) => centre + half < from || centre - half > to);
    if (isLabelled) taken.push([centre - half, centre + half]);
    const changes = own.map(({ label, change, engines }) =>
      [`${label}: ${change === null ? "from zero" : formatShare(change)}`, engines].filter(Boolean).join(", "),
    );
    const tip = [`Step at ${runs[run]?.label} UTC`, ...changes].join("\n");
    return { run, tip, isLabelled, text, dx: centre - x, dy: 4 - text.length * LINE_HEIGHT };
  });
}

/** In a long history the gap in a line is too narrow to see. */
function breakMarks(lines: readonly Line[], runs: readonly RunColumns[]) {
  const breaks = lines.flatMap((line) => line.breaks);
  return [...new Set(breaks.map(({ run }) => run))].map((run) => {
    const causes = new Set(breaks.flatMap((one) => (one.run === run ? one.causes : [])));
    return { run: run - 0.5, tip: `Break before ${runs[run]?.label} UTC: ${[...causes].join(", ")} changed` };
  });
}

/** By order and not by time, or runs of one minute would share a pixel with each other in a history of days. */
function runAxis(runs: readonly RunColumns[], plotWidth: number) {
  const last = runs.length - 1;
  const stride = Math.ceil(last / Math.max(1, Math.floor(plotWidth / TICK_WIDTH))) || 1;
  const values = [...runs.keys()].filter((run) => run === last || (run % stride === 0 && run + stride <= last));
  // The date stands over the time.
  const labels = Object.fromEntries(values.map((run) => [`run${run}`, runs[run]?.label.replace(" ", "|")]));
  return {
    field: "run",
    type: "quantitative",
    title: null,
    scale: { domain: [0, last] as number[], nice: false },
    axis: {
      grid: false,
      values,
      labelOverlap: false,
      labelExpr: `split(${JSON.stringify(labels)}['run' + datum.value], '|')`,
    },
  } as const;
}

function domainOf(points: readonly { figure: number }[]): [number, number] {
  const least = points.reduce((found, { figure }) => Math.min(found, figure), Infinity);
  const most = points.reduce((found, { figure }) => Math.max(found, figure), 0);
  const margin = Math.max((most - least) / 20, (LEAST_SPAN * most - (most - least)) / 2);
  return [Math.max(0, least - margin), most + margin || 1];
}

function noteOf({ lines }: Trend, isRatio: boolean): string | undefined {
  const unjudged = lines.filter(({ basis }) => basis === "none").map(({ label }) => label);
  if (unjudged.length === 0) return undefined;
  if (isRatio) return `The reference, and what has no ratio to it, is not drawn: ${unjudged.join(", ")}.`;
  return "These values have no ratio to a reference. They move with the machine, so no step is looked for.";
}

/** Sampled metrics are drawn as ratios wherever a line has them. `width` is that of the whole chart. */
export function trendChart(trend: Trend, runs: readonly RunColumns[], width: number): Omit<Chart, "kind"> {
  const isRatio = trend.lines.some(({ basis }) => basis === "ratio");
  const lines = trend.lines.filter(({ basis }) => !isRatio || basis === "ratio");
  const points = lines.flatMap((line, order) => pointsOf(trend, line, order, isRatio ? "ratio" : "value", runs));
  const steps = { values: stepMarks(lines, runs, width - AXIS_WIDTH) };
  const labelled = { values: steps.values.filter(({ isLabelled }) => isLabelled).map((step) => ({ ...step })) };
  const byVariant = (look: "color" | "shape") => ({
    field: "label",
    legend: { ...legendFor(lines.map(({ label }) => label)), orient: "bottom" as const, offset: 6 },
    type: "nominal" as const,
    scale: { domain: lines.map(({ label }) => label), range: lines.map((line) => line[look]) },
  });
  const axis = isRatio
    ? { labelExpr: "format(datum.value, '.3~r') + '×'" }
    : { ...formatted(trend.unit), ...(trend.unit !== "s" && { tickMinStep: 1 }) };
  const y = { field: "figure", type: "quantitative", title: null, axis, scale: { domain: domainOf(points) } } as const;
  const breaks = { values: breakMarks(lines, runs) };
  const tooltip = { field: "tip" };
  const spec: TopLevelSpec = {
    height: 150,
    data: { values: points },
    encoding: { x: runAxis(runs, width - AXIS_WIDTH) },
    layer: [
      { data: breaks, mark: { type: "rule", strokeWidth: 5, opacity: 0.4 }, encoding: { tooltip } },
      {
        mark: { type: "line", strokeWidth: 1.5, aria: false },
        encoding: { y, color: byVariant("color"), detail: { field: "stretch" } },
      },
      { data: steps, mark: { type: "rule", strokeDash: [4, 3], strokeWidth: 1.5 }, encoding: { tooltip } },
      {
        data: labelled,
        mark: { type: "point", shape: "triangle-down", filled: true, color: INK, opacity: 1, y: -4, aria: false },
      },
      {
        data: labelled,
        mark: {
          type: "text",
          lineHeight: LINE_HEIGHT,
          baseline: "bottom",
          y: 0,
          dx: { expr: "datum.dx" },
          dy: { expr: "datum.dy" },
          limit: width - AXIS_WIDTH,
        },
        encoding: { text: { field: "text" }, tooltip },
      },
      {
        mark: { type: "point", filled: true, opacity: 1, size: 50, aria: false },
        encoding: {
          y,
          color: byVariant("color"),
          shape: byVariant("shape"),
          opacity: { field: "opacity", type: "quantitative", scale: null },
          tooltip,
        },
      },
    ],
  };
  const title = `${trend.labels.metric}${isRatio ? ", as a ratio to the reference" : ""}: ${trend.labels.place}`;
  return { title, note: noteOf(trend, isRatio), spec };
}
