import type { TopLevelSpec } from "vega-lite";
import type { Unit } from "../../../harness/model/metrics.js";
import { inertLine } from "../../inert.js";
import { formatValue } from "../../units.js";
import { formatted, INK, legendFor, MUTED, type VariantScales } from "../look.js";
import { captionLayers, ROW_POSITION, valueAxis } from "./rows.js";

export interface Series {
  label: string;
  /** For the control, its reference. */
  variant: string;
  color: string;
  shape: string;
  values: number[];
}

export function lookOf(variant: string, { color, shape }: VariantScales): Omit<Series, "values"> {
  const index = color.domain.indexOf(variant);
  return { label: variant, variant, color: color.range[index] ?? MUTED, shape: shape.range[index] ?? "circle" };
}

export const CONTROL_LOOK = { color: MUTED, shape: "triangle-left" };

const rounded = (values: readonly number[]): number[] =>
  values.map((value) => (Number.isInteger(value) ? value : Number(value.toPrecision(6))));

/** Every sample as a dot in its series' row, and a line at the median. */
export function distributionSpec(series: readonly (Series & { median: number })[], unit: Unit): TopLevelSpec {
  const rows = series.map(({ label, values, median, ...look }, row) => ({
    ...{ ...look, row, median, label: inertLine(label) },
    ...{ figure: formatValue(median, unit), value: rounded(values) },
  }));
  const x = (field: string) =>
    ({ field, type: "quantitative", scale: { zero: false }, axis: valueAxis(unit) }) as const;
  return {
    datasets: { rows },
    height: { step: 48 },
    encoding: ROW_POSITION,
    layer: [
      {
        data: { name: "rows" },
        transform: [{ flatten: ["value"] }, { window: [{ op: "row_number", as: "round" }], groupby: ["row"] }],
        // Five lanes keep equal samples from hiding each other.
        mark: {
          type: "point",
          filled: true,
          opacity: 0.85,
          size: 36,
          aria: false,
          yOffset: { expr: "datum.round % 5 * 3" },
        },
        encoding: {
          x: x("value"),
          color: { field: "color", scale: null },
          shape: { field: "shape", scale: null },
          tooltip: [
            { field: "label", title: "Variant" },
            { field: "round", title: "Round" },
            { field: "value", title: "Sample", ...formatted(unit) },
          ],
        },
      },
      {
        data: { name: "rows" },
        mark: { type: "tick", color: INK, opacity: 1, thickness: 2, size: 22, yOffset: 6 },
        encoding: { x: x("median"), description: { field: "figure" } },
      },
      ...captionLayers(-13),
    ],
  };
}

export interface Line extends Series {
  /** For each value, its place on the x axis, and how the tooltip names that. */
  at: (number | string)[];
  names: string[];
}

export interface LineAxes {
  unit: Unit;
  title: string;
  /** The named steps of the x axis. Without them it holds numbers. */
  steps?: string[];
  fromZero: boolean;
}

export function lineSpec(lines: readonly Line[], { unit, title, steps, fromZero }: LineAxes): TopLevelSpec {
  const rows = lines.map(({ label, variant, values, at, names }) => ({
    ...{ label: inertLine(label), variant },
    ...{ at, name: names, value: rounded(values) },
  }));
  const byLabel = (key: "color" | "shape") => ({
    field: "label",
    legend: legendFor(rows.map(({ label }) => label)),
    scale: { domain: rows.map(({ label }) => label), range: lines.map((line) => line[key]) },
  });
  return {
    data: { values: rows },
    transform: [{ flatten: ["at", "name", "value"] }],
    height: 170,
    encoding: {
      x: steps
        ? { field: "at", type: "ordinal", title, scale: { domain: steps }, axis: { labelAngle: 0 } }
        : {
            field: "at",
            type: "quantitative",
            title,
            scale: { zero: false, nice: false, padding: 10 },
            axis: { tickMinStep: 1, format: "d", grid: false },
          },
      y: {
        field: "value",
        type: "quantitative",
        title: null,
        scale: { zero: fromZero },
        axis: { ...formatted(unit), tickCount: 4 },
      },
      color: byLabel("color"),
    },
    layer: [
      { mark: { type: "line", strokeWidth: 1.25, aria: false } },
      {
        mark: { type: "point", filled: true, opacity: 1, size: 45, aria: false },
        encoding: {
          shape: byLabel("shape"),
          tooltip: [
            { field: "label", title: "Variant" },
            { field: "name", title },
            { field: "value", title: "Value", ...formatted(unit) },
          ],
        },
      },
    ],
  };
}
