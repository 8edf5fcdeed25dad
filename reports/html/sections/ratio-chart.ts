import type { TopLevelSpec } from "vega-lite";
import type { Judgement } from "../../../harness/model/result.js";
import { formatChange, formatInterval, intervalOf, isUnlikeValues, noiseCell } from "../../comparison/cells.js";
import { inertLine } from "../../inert.js";
import { type Finding, isDoubtful } from "../../summary/findings.js";
import { formatValue } from "../../units.js";
import { FAINT, formatted, INK, legendFor, MUTED, type VariantScales } from "../look.js";

const LINE_HEIGHT = 17;
/** In pixels. Names need a wide screen; on a narrow one the legend and the tooltips give them. */
const NAMES = { leastWidth: 700, offset: 135, limit: 200 };
const LEAST_REACH = 1.1;
const TICKS_BELOW = [0.95, 0.9, 0.8, 0.7, 0.5, 0.25, 0.1, 0.01, 0.001];
const TICKS_ABOVE = [1.05, 1.1, 1.25, 1.5, 2, 3, 5, 11, 101, 1001];

/** A logarithmic axis has no place for zero. */
const onAxis = (ratio?: number | null): number | undefined =>
  ratio && ratio > 0 ? Number(ratio.toPrecision(5)) : undefined;

/** Where a judgement has no ratio, its bounds are differences. */
const boundsOf = (judgement?: Judgement) => (judgement?.ratio ? intervalOf(judgement)?.map(onAxis) : undefined) ?? [];

function lineOf(finding: Finding, line: number) {
  const { row, comparison, before, after, standing } = finding;
  const [low, high] = boundsOf(comparison);
  const [noiseLow, noiseHigh] = boundsOf(row.control);
  // Among percentages, a bare difference would be read as one.
  const change = formatChange(comparison.ratio ? { ...comparison, difference: undefined } : comparison, row.unit);
  const interval = formatInterval(comparison, row.unit);
  const noise = noiseCell(row).text;
  const how = isUnlikeValues(comparison, before, after) ? " round by round" : "";
  const tip = [
    `${row.metric}: ${comparison.variant} against ${comparison.reference}`,
    `${formatValue(before, row.unit)} → ${formatValue(after, row.unit)}, ${change}${how}${interval && ` (${interval})`}`,
    [standing, comparison.reason ?? []].flat().join(": "),
    ...(noise ? [`Control: ${noise}`] : []),
  ];
  return {
    ...{ line, metric: row.metric, variant: [comparison.variant, comparison.reference], label: comparison.variant },
    ...{ ratio: onAxis(comparison.ratio), low, high, noiseLow, noiseHigh, isDoubtful: isDoubtful(finding) },
    meaning: inertLine([row.metric, row.declared?.meaning ?? []].flat().join(": ")),
    name: inertLine(comparison.variant),
    words: [change, standing].filter(Boolean).join(", "),
    tip: tip.map(inertLine).join("\n"),
  };
}

/** Round changes on both sides of none, far enough apart for a phone. */
function ticksWithin(least: number, most: number): number[] {
  const gap = Math.log(most / least) / 3.5;
  const outwards = (candidates: readonly number[]) => {
    const ticks: number[] = [];
    for (const tick of candidates.filter((one) => one >= least && one <= most)) {
      if (Math.abs(Math.log(tick / (ticks.at(-1) ?? 1))) >= gap) ticks.push(tick);
    }
    // A side with data gets a tick, unless it would sit on the one at no change.
    const furthest = candidates.findLast((one) => one >= least && one <= most && Math.abs(Math.log(one)) >= gap / 2);
    return ticks.length === 0 && furthest ? [furthest] : ticks;
  };
  return [...outwards(TICKS_BELOW).reverse(), 1, ...outwards(TICKS_ABOVE)];
}

/** A line for each finding: its ratio and interval, over the control's interval. */
export function ratioChart(findings: readonly Finding[], scales: VariantScales): TopLevelSpec {
  const values = findings.map(lineOf);
  const ratios = values.flatMap((one) =>
    [one.ratio, one.low, one.high, one.noiseLow, one.noiseHigh].flatMap((at) => at ?? []),
  );
  const [least, most] = [Math.min(2 - LEAST_REACH, ...ratios), Math.max(LEAST_REACH, ...ratios)];
  const margin = (most / least) ** 0.05;
  const x = (field: string) =>
    ({
      field,
      type: "quantitative",
      scale: { type: "log", domain: [least / margin, most * margin] as number[], nice: false },
      axis: {
        ...formatted("ratio"),
        title: null,
        orient: "top",
        values: ticksWithin(least, most),
        labelFontSize: 11,
        labelSeparation: 0,
        labelFlush: false,
      },
    }) as const;
  const labels = [...new Set(values.map(({ label }) => label))];
  const legend = { ...legendFor(labels), values: labels, symbolOpacity: 1 };
  const color = { field: "label", type: "nominal", scale: scales.color, legend } as const;
  const dimmed = (value: number) => ({ condition: { test: "datum.isDoubtful", value }, value: 1 });
  const having = (field: string) => [{ filter: { field, valid: true } }];
  const firstOfMetric = [{ filter: "datum.place === 1" }];
  const tooltip = { field: "tip" };
  const names = {
    transform: [{ filter: `containerSize()[0] >= ${NAMES.leastWidth}` }],
    mark: {
      type: "text",
      x: "width",
      dx: NAMES.offset,
      align: "left",
      fontSize: 11,
      color: MUTED,
      limit: NAMES.limit,
    } as const,
    encoding: { text: { field: "name" }, tooltip },
  };
  return {
    data: { values },
    // After the page's filters, so that whichever line comes first names the metric.
    transform: [{ window: [{ op: "row_number", as: "place" }], groupby: ["metric"] }],
    // From the plot's left edge, a long label would not fit a phone. Vega takes `layout`; Vega-Lite mistypes it.
    config: { legend: { layout: { top: { anchor: "middle" } } as never } },
    height: { step: LINE_HEIGHT },
    encoding: { y: { field: "line", type: "ordinal", axis: null, scale: { type: "band", padding: 0 } } },
    layer: [
      {
        transform: having("noiseLow"),
        mark: { type: "rect", color: MUTED, opacity: 0.3 },
        encoding: { x: x("noiseLow"), x2: { field: "noiseHigh" }, tooltip },
      },
      { transform: firstOfMetric, mark: { type: "rule", color: FAINT, yOffset: -LINE_HEIGHT / 2 } },
      { mark: { type: "rect", color: INK, width: 1 }, encoding: { x: { datum: 1, type: "quantitative" } } },
      {
        transform: firstOfMetric,
        mark: { type: "text", x: -6, align: "right", fontSize: 11, limit: 140 },
        encoding: { text: { field: "metric" }, tooltip: { field: "meaning" } },
      },
      {
        transform: having("low"),
        mark: { type: "rule", strokeWidth: 2.5 },
        encoding: { x: x("low"), x2: { field: "high" }, color, opacity: dimmed(0.4), tooltip },
      },
      {
        transform: having("ratio"),
        mark: { type: "point", filled: true, size: 70 },
        encoding: { x: x("ratio"), color, shape: { ...color, scale: scales.shape }, opacity: dimmed(0.4), tooltip },
      },
      {
        mark: { type: "text", x: "width", dx: 6, align: "left", fontSize: 11 },
        encoding: { text: { field: "words" }, opacity: dimmed(0.7), tooltip },
      },
      ...(labels.length > 1 ? [names] : []),
    ],
  };
}
