import type { TopLevelSpec } from "vega-lite";
import { type FixtureView, type MetricRow, valuesOf } from "../comparison/fixture-view.js";
import { TOUCHED_AND_RESIDENT } from "../comparison/tables.js";
import { inertLine } from "../inert.js";
import { formatValue } from "../units.js";

/** Okabe and Ito's colour-blind-safe palette. It repeats after eight variants; every bar also bears its name. */
const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442"];

interface ChartKind {
  title: string;
  note?: string;
  metrics: string[];
  /** Whether the metrics are parts of one bar, or a bar each. */
  stacked: boolean;
}

export interface Chart {
  title: string;
  note?: string | undefined;
  spec: TopLevelSpec;
}

const hasFigures = (row: MetricRow): boolean => valuesOf(row).some((value) => value > 0);

function chartKinds(view: FixtureView): ChartKind[] {
  const measured = (...metrics: string[]) => view.rows.some((row) => metrics.includes(row.metric) && hasFigures(row));
  const parts = ["source", "bytecode", "module-info", "machine-code", "read-only-data", "other"]
    .map((part) => `size.${part}`)
    .filter((metric) => measured(metric));
  // A program that we did not build may have no payload.
  const pages = measured("touched.payload", "resident.payload") ? "payload" : "total";
  return [
    parts.length > 0
      ? { title: "Size of the payload's parts", metrics: parts, stacked: true }
      : { title: "Size", metrics: ["size.total"], stacked: true },
    {
      title: "Touched against resident",
      note: TOUCHED_AND_RESIDENT,
      metrics: [`touched.${pages}`, `resident.${pages}`],
      stacked: false,
    },
    {
      title: "RSS at the peak",
      metrics: measured("rss.anonymous", "rss.file") ? ["rss.anonymous", "rss.file"] : ["rss.peak"],
      stacked: true,
    },
    { title: "Decode time", metrics: ["decode.load"], stacked: true },
  ];
}

/** A stack has one caption, at its end, that gives each part. */
function barsOf(view: FixtureView, rows: MetricRow[], stacked: boolean, allLabels: string[]) {
  return view.variants.flatMap(({ label, key }) => {
    const values = rows.map((row) => row.measurements.get(label)?.value ?? null);
    const captions = rows.map(({ unit }, index) => {
      const value = values[index] ?? null;
      return value === null ? "n/a" : formatValue(value, unit);
    });
    let end = 0;
    return rows.map(({ metric }, index) => {
      const start = stacked ? end : 0;
      end = start + (values[index] ?? 0);
      const stackCaption = index === rows.length - 1 ? captions.join(" + ") : "";
      const caption = stacked ? stackCaption : captions[index];
      const color = PALETTE[allLabels.indexOf(label) % PALETTE.length];
      const variant = inertLine(key);
      return { variant, metric, start, end, caption, color, description: `${variant}, ${metric}: ${captions[index]}` };
    });
  });
}

function specOf(bars: object[], rows: MetricRow[], stacked: boolean, longest: number): TopLevelSpec {
  const metrics = rows.map(({ metric }) => metric);
  const opacities = metrics.length > 1 ? [1, metrics.length > 2 ? 0.2 : 0.45] : [1, 1];
  const symbol = rows[0]?.unit === "s" ? "s" : "B";
  return {
    data: { values: bars },
    width: 400,
    height: { step: stacked ? 26 : 16 },
    config: { view: { stroke: null }, axis: { labelFontSize: 12, labelLimit: 0 }, legend: { labelFontSize: 12 } },
    encoding: {
      y: { field: "variant", type: "nominal", sort: null, title: null },
      ...(stacked ? {} : { yOffset: { field: "metric", sort: metrics } }),
      x: {
        field: "end",
        type: "quantitative",
        stack: null,
        title: null,
        scale: { domain: [0, longest] },
        axis: {
          tickCount: 5,
          grid: false,
          format: "~s",
          labelExpr: `replace(datum.label, /([^0-9.]*)$/, ' $1') + '${symbol}'`,
        },
      },
    },
    layer: [
      {
        mark: { type: "bar", stroke: "white" },
        encoding: {
          description: { field: "description" },
          x2: { field: "start" },
          fill: { field: "color", type: "nominal", scale: null },
          opacity: {
            field: "metric",
            type: "ordinal",
            scale: { domain: metrics, range: opacities },
            legend: { title: null, orient: "top", symbolType: "square", symbolFillColor: "#333" },
          },
        },
      },
      {
        mark: { type: "text", aria: false, align: "left", dx: 6, fontSize: 12 },
        encoding: { text: { field: "caption" } },
      },
    ],
  };
}

/** One chart per kind and scenario that has figures. `allLabels` spans fixtures, so that a variant keeps its colour. */
export function fixtureCharts(view: FixtureView, allLabels: string[]): Chart[] {
  return chartKinds(view).flatMap(({ title, note, metrics, stacked }) => {
    const panels = view.scenarios.flatMap((scenario) => {
      const rows = metrics.flatMap((name) =>
        view.rows.filter((row) => row.scenario === scenario && row.metric === name),
      );
      return rows.some(hasFigures) ? [{ scenario, rows, bars: barsOf(view, rows, stacked, allLabels) }] : [];
    });
    // The scenarios share a scale, so that their bars can be compared.
    const longest = Math.max(...panels.flatMap(({ bars }) => bars.map(({ end }) => end)));
    return panels.map(({ scenario, rows, bars }, index) => ({
      title: scenario === null ? title : `${title}: ${scenario}`,
      note: index === panels.length - 1 ? note : undefined,
      spec: specOf(bars, rows, stacked, longest),
    }));
  });
}
