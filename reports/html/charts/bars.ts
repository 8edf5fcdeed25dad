import type { TopLevelSpec } from "vega-lite";
import type { Unit } from "../../../harness/model/metrics.js";
import type { Scope } from "../../blocks.js";
import { inertLine } from "../../inert.js";
import { formatDifference, formatValue } from "../../units.js";
import { type Item, lazyChart } from "../content.js";
import { INK, legendFor, MUTED, PAPER } from "../look.js";
import { captionLayers, ROW_POSITION, valueAxis } from "./rows.js";

/** Paul Tol's light palette: paler than the variants' colours, and under dark text in both themes. */
export const PART_COLORS = {
  blue: "#77aadd",
  orange: "#ee8866",
  yellow: "#eedd88",
  mint: "#44bb99",
  pink: "#ffaabb",
  cyan: "#99ddff",
  pear: "#bbcc33",
  grey: "#bbbbbb",
};
const TEXT_ON_PARTS = "#111111";

export interface Bar {
  label: string;
  /** Stands under the bar. */
  remark?: string;
  variant: string;
  /** By the name of the part. Null is unavailable. */
  values: Record<string, number | null>;
  total: number | null;
  /** For a bar of one part, in place of that part's colour. */
  color?: string;
}

export interface BarSet {
  title: string;
  scope: Scope;
  bars: Bar[];
  /** Values are signed; those below zero stack to the left. */
  isChange?: boolean;
}

export interface BarStyle {
  unit: Unit;
  /** Colours by name, in the order of the stack. */
  parts: Record<string, string>;
  /** The heads of the table's first and last columns. */
  heads: [label: string, total: string];
  note?: string;
  /** For totals that are not where the bar ends. */
  marksTotal?: boolean;
}

/** The style of one set. */
export type SetStyle = BarStyle & Pick<BarSet, "isChange">;

export const textOf = (value: number | null, { unit, isChange }: SetStyle): string =>
  value === null ? "n/a" : (isChange ? formatDifference : formatValue)(value, unit);

function segmentsOf({ label, variant, values, color }: Bar, row: number, style: SetStyle) {
  const ends = { above: 0, below: 0 };
  return Object.keys(style.parts).flatMap((part) => {
    const value = values[part];
    if (!value) return [];
    const side = value > 0 ? "above" : "below";
    const start = ends[side];
    ends[side] += value;
    const caption = `${part} ${textOf(value, style)}`;
    return [{ row, variant, part, start, end: ends[side], caption, color, tip: `${inertLine(label)}\n${caption}` }];
  });
}

/** A segment bears as much of its caption as fits, so that its colour is not the only clue. */
const ROOM = "abs(scale('x', datum.end) - scale('x', datum.start)) / 6.6 - 1";
const FITTED = `length(datum.caption) < ${ROOM} ? datum.caption : length(datum.part) < ${ROOM} ? datum.part : ''`;

function barSpec(bars: readonly Bar[], style: SetStyle): TopLevelSpec {
  const segments = bars.flatMap((bar, row) => segmentsOf(bar, row, style));
  const rows = bars.map(({ label, remark = "", variant, total }, row) => ({
    ...{ row, variant, total, remark: inertLine(remark) },
    ...{ label: inertLine(label), figure: textOf(total, style) },
  }));
  const parts = Object.entries(style.parts).filter(([name]) => segments.some(({ part }) => part === name));
  const hasOwnColors = bars.every(({ color }) => color);
  const hasRemarks = bars.some(({ remark }) => remark);
  const x = (field: string) => ({ field, type: "quantitative", axis: valueAxis(style.unit) }) as const;
  const scale = { domain: parts.map(([name]) => name), range: parts.map(([, color]) => color) };
  const yOffset = hasRemarks ? 0 : 6;
  const stack = {
    data: { name: "segments" },
    mark: { type: "bar", height: 18, yOffset, stroke: PAPER, strokeWidth: 0.5 },
    encoding: {
      x: x("start"),
      x2: { field: "end" },
      fill: hasOwnColors
        ? { field: "color", scale: null }
        : {
            field: "part",
            scale,
            legend: { symbolStrokeWidth: 0, ...legendFor(scale.domain, { mostColumns: 8, axisWidth: 0 }) },
          },
      tooltip: { field: "tip" },
      description: { field: "tip" },
    },
  } as const;
  const captions = {
    data: { name: "segments" },
    transform: [{ calculate: "(datum.start + datum.end) / 2", as: "middle" }],
    mark: {
      type: "text",
      color: TEXT_ON_PARTS,
      fontSize: 11,
      dy: yOffset + 1,
      aria: false,
      text: { expr: FITTED },
    } as const,
    encoding: { x: x("middle"), tooltip: { field: "tip" } },
  };
  const totals = {
    data: { name: "rows" },
    mark: {
      type: "point",
      shape: "triangle-up",
      filled: true,
      opacity: 1,
      color: INK,
      size: 60,
      yOffset: yOffset + 10,
    },
    encoding: { x: x("total") },
  } as const;
  const zero = {
    data: { name: "rows" },
    mark: { type: "tick", color: INK, opacity: 1, size: 18, yOffset, aria: false },
    encoding: { x: { datum: 0, type: "quantitative" } },
  } as const;
  const remarks = {
    data: { name: "rows" },
    mark: { type: "text", align: "left", color: MUTED, dy: 18, limit: { expr: "width" } },
    encoding: { x: { value: 0 }, text: { field: "remark" } },
  } as const;
  return {
    datasets: { rows, segments },
    height: { step: hasRemarks ? 66 : style.marksTotal ? 46 : 40 },
    encoding: ROW_POSITION,
    layer: [
      stack,
      ...(style.isChange ? [zero] : []),
      ...(hasOwnColors || parts.length < 2 ? [] : [captions]),
      ...(style.marksTotal ? [totals] : []),
      ...(hasRemarks ? [remarks] : []),
      ...captionLayers(yOffset - 17),
    ],
  };
}

/** A chart for each set that has anything to draw. Only the first bears the note. */
export function barCharts(sets: readonly BarSet[], style: BarStyle): Item[] {
  return sets
    .filter(({ bars }) => bars.some(({ values }) => Object.values(values).some(Boolean)))
    .map(({ title, scope, bars, isChange }, index) =>
      lazyChart({ title, scope, note: index === 0 ? style.note : undefined }, () =>
        barSpec(bars, { ...style, isChange }),
      ),
    );
}
