import type { Unit } from "../../harness/model/metrics.js";
import type { Result } from "../../harness/model/result.js";
import { formatShare, formatValue } from "../units.js";

/** Okabe and Ito's palette, less black and yellow, which one theme or the other would lose; then two of Paul Tol's. */
const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#999933", "#aa4499"];
const SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right"];

/** They follow the theme. */
export const INK = "var(--ink)";
export const MUTED = "var(--muted)";
export const FAINT = "var(--faint)";
export const PAPER = "var(--paper)";

export const variantsOf = ({ fixtures }: Result): string[] => [
  ...new Set(fixtures.flatMap(({ variants }) => variants)),
];

/** Scales that give a variant the same colour and shape in every chart. Colours repeat after eight; pairs do not. */
export function variantScales(labels: readonly string[]) {
  const scaleOf = (values: readonly string[]) => ({
    domain: [...labels],
    range: labels.map((_, index) => values[index % values.length] as string),
  });
  return { color: scaleOf(PALETTE), shape: scaleOf(SHAPES) };
}
export type VariantScales = ReturnType<typeof variantScales>;

/** Registered with Vega under these names, for `formatType` and for expressions. */
export const CHART_FORMATS = {
  asBytes: (value: number) => formatValue(value, "bytes"),
  // An axis has round numbers, which need no trailing zeros.
  asSeconds: (value: number) =>
    formatValue(value, "s")
      .replace(/(\.\d*?)0+ /, "$1 ")
      .replace(". ", " "),
  asCount: (value: number) => formatValue(value, "count"),
  /** A ratio as a change: 0.8 is -20%. */
  asChange: (ratio: number) => formatShare(Number((ratio - 1).toPrecision(12))).replace(".0%", "%"),
};

const FORMAT_OF_UNIT = { bytes: "asBytes", s: "asSeconds", count: "asCount", ratio: "asChange" } as const;

/** To spread into an axis, a tooltip's field or a text encoding. */
export const formatted = (unit: Unit | "ratio") => ({ format: "-", formatType: FORMAT_OF_UNIT[unit] });

/** Estimates in pixels. */
const LETTER_WIDTH = 7;
const SYMBOL_WIDTH = 30;

/** To spread into a legend of these labels: only as many columns as have room to the right of the axis. */
export function legendFor(labels: readonly string[], { mostColumns = 4, axisWidth = 70 } = {}) {
  // Chinese, Japanese and Korean letters and emoji, which are twice as wide, lie above U+1100.
  const widths = labels.map((label) => label.replace(/[\u{1100}-\u{10ffff}]/gu, "ww").length * LETTER_WIDTH);
  const room = `(containerSize()[0] - ${axisWidth})`;
  return {
    columns: { expr: `clamp(floor(${room} / ${Math.max(0, ...widths) + SYMBOL_WIDTH}), 1, ${mostColumns})` },
    labelLimit: { expr: `${room} - ${SYMBOL_WIDTH}` },
  };
}
