import type { TopLevelSpec } from "vega-lite";
import { FAINT, INK, MUTED, PAPER, type VariantScales } from "../look.js";
import type { PageState, Strip } from "./strip.js";
import { STACKED, stripRow } from "./strip-rows.js";
import { stateTitle } from "./tally.js";
import { zoomParameters } from "./zoom.js";

/** In pixels, from the top of a strip's lane. */
const [LABEL, CAPTION, TOP, BOTTOM, BAND_BOTTOM, LANE] = [16, 32, 40, 96, 114, 122];
const HEIGHT = BOTTOM - TOP;
const COLUMN_WIDTH = 2;
/** So that one page in a thousand still shows. */
const LEAST_HEIGHT = 2;
const OPACITY: Partial<Record<PageState, number>> = { touched: 1, read: 0.6, ahead: 0.27 };
const BACKGROUND_OPACITY = 0.08;

const calculated = (fields: Record<string, string>) =>
  Object.entries(fields).map(([as, calculate]) => ({ calculate, as }));
const pixels = (field: string) => ({ field, type: "quantitative", scale: null }) as const;
const lane = (offset: number) => `(datum.lane - 1) * ${LANE} + ${offset}`;
const between = (top: number, bottom: number) => calculated({ top: lane(top), bottom: lane(bottom) });
const inView = (page: string) => `clamp(${page}, from, from + span) * pageBytes`;

/** A row for each of the runs in `list` that is in view, with the run as `run`. */
const visible = (list: string) => [
  { flatten: [list], as: ["run"] },
  { filter: "datum.run[1] > from && datum.run[0] < from + span" },
];
const edges = calculated({ left: inView("datum.run[0]"), right: inView("datum.run[1]") });
const room = "(datum.right - datum.left) / pageBytes / span * width";

/** Counts the pages of each state in each column, afresh at every zoom, and stacks their shares. */
function columns(states: readonly PageState[]) {
  const lastColumn = "ceil(min(datum.run[1], from + span) / step) + (datum.run[2] < 0 ? 1 : 0)";
  const overlap = "min(datum.run[1], (datum.column + 1) * step) - max(datum.run[0], datum.column * step)";
  // Only a column that is wholly of one state is drawn full.
  const height = (count: string) =>
    `${count} == 0 ? 0 : ${count} == datum.size ? ${HEIGHT} : clamp(round(${count} / datum.size * ${HEIGHT}), ${LEAST_HEIGHT}, ${HEIGHT - 1})`;
  const stackedUpTo = (end: number) =>
    `min(${HEIGHT}, ${["0", ...states.slice(0, end).map((state) => `(${height(`datum.${state}`)})`)].join(" + ")})`;
  return [
    ...visible("runs"),
    ...calculated({ columns: `sequence(floor(max(datum.run[0], from) / step), ${lastColumn})` }),
    { flatten: ["columns"], as: ["column"] },
    ...calculated(
      Object.fromEntries(states.map((state) => [state, `datum.run[2] == ${STACKED.indexOf(state)} ? ${overlap} : 0`])),
    ),
    {
      aggregate: states.map((state) => ({ op: "sum" as const, field: state, as: state })),
      groupby: ["variant", "lane", "pageCount", "column"],
    },
    ...calculated({
      size: "min(step, datum.pageCount - datum.column * step)",
      left: inView("min(datum.column * step, datum.pageCount)"),
      levels: `[${Array.from({ length: states.length + 1 }, (_, end) => stackedUpTo(end)).join(", ")}]`,
      layers: `sequence(${states.length})`,
    }),
    { flatten: ["layers"], as: ["layer"] },
    ...calculated({
      state: `${JSON.stringify(states.map(stateTitle))}[datum.layer]`,
      top: `${lane(BOTTOM)} - datum.levels[datum.layer + 1]`,
      bottom: `${lane(BOTTOM)} - datum.levels[datum.layer]`,
    }),
  ];
}

const TOOLTIP = `merge(
  {Variant: datum.label, Region: datum.run[2]},
  datum.run[3] ? {Package: datum.run[3]} : {},
  {Size: asBytes((datum.run[1] - datum.run[0]) * pageBytes) + ', from ' + asBytes(datum.run[0] * pageBytes), Pages: datum.run[4]}
)`;

/** The strips, one below the other on one scale. */
export function stripsSpec(strips: readonly Strip[], scales: VariantScales, axisTitle: string): TopLevelSpec {
  const stacked = STACKED.filter((wanted) => strips.some(({ pages }) => pages.some(({ state }) => state === wanted)));
  const rest = stateTitle(strips.every(({ hasResident }) => hasResident) ? "never" : "untouched");
  const x = {
    field: "left",
    type: "quantitative",
    scale: {
      domain: { expr: "[from * pageBytes, (from + span) * pageBytes]" },
      nice: false,
      zero: false,
      round: true,
    },
    // Three digits cannot tell the ticks of a close view apart.
    axis: {
      title: axisTitle,
      grid: false,
      labelExpr: "datum.value < 1e6 ? asBytes(datum.value) : format(datum.value / 1e6, ',~f') + ' MB'",
    },
  } as const;
  const [y, y2] = [pixels("top"), { field: "bottom" }];
  const box = { x, x2: { field: "right" }, y, y2 };
  const shading = {
    color: { field: "variant", type: "nominal", scale: scales.color, legend: null },
    opacity: {
      field: "state",
      type: "ordinal",
      scale: {
        type: "ordinal",
        domain: [...stacked.map(stateTitle), rest],
        range: [...stacked.map((state) => OPACITY[state] ?? 1), BACKGROUND_OPACITY],
      },
      legend: { symbolType: "square", symbolSize: 200, symbolFillColor: INK, symbolStrokeWidth: 0 },
    },
  } as const;
  const heading = (field: string, offset: number, look: { fontWeight: "bold" } | { color: string }) => ({
    transform: calculated({ top: lane(offset) }),
    mark: { type: "text", align: "left", baseline: "alphabetic", limit: { expr: "width" }, ...look } as const,
    encoding: { x: { value: 0 }, y, text: { field } },
  });
  const labelled = (
    list: string,
    name: string,
    top: number,
    bottom: number,
    look: { fill: string; stroke: string; strokeDash?: number[] },
  ) => [
    {
      transform: [...visible(list), ...edges, ...between(top, bottom), { filter: `${room} >= 1` }],
      mark: { type: "rect", aria: false, ...look } as const,
      encoding: box,
    },
    {
      transform: [
        ...visible(list),
        ...edges,
        ...calculated({ top: lane((top + bottom) / 2), name }),
        { filter: `${room} > 44` },
      ],
      mark: { type: "text", align: "left", dx: 4, fontSize: 11, limit: { expr: `${room} - 6` }, aria: false } as const,
      encoding: { x, y, text: { field: "name" } },
    },
  ];
  const columnLayer = {
    transform: columns(stacked),
    mark: { type: "area", orient: "vertical", interpolate: "step-after", aria: false },
    encoding: { x, y: { ...y, stack: null }, y2, detail: { field: "lane" }, ...shading },
  } as const;
  return {
    datasets: { strips: strips.map(stripRow) },
    data: { name: "strips" },
    height: strips.length * LANE,
    params: [
      ...zoomParameters(Math.max(1, ...strips.map(({ pages }) => pages.length))),
      { name: "pageBytes", value: strips[0]?.pageBytes },
      { name: "step", expr: `max(1, ceil(span * ${COLUMN_WIDTH} / max(width, 1)))` },
      // Follows the filter for variants.
      { name: "height", expr: `length(data('strips')) * ${LANE}` },
    ],
    transform: [{ window: [{ op: "row_number", as: "lane" }] }],
    layer: [
      heading("label", LABEL, { fontWeight: "bold" }),
      heading("caption", CAPTION, { color: MUTED }),
      {
        transform: [
          ...calculated({ left: inView("0"), right: inView("datum.pageCount"), state: JSON.stringify(rest) }),
          ...between(TOP, BOTTOM),
        ],
        mark: { type: "rect", aria: false },
        encoding: { ...box, ...shading },
      },
      ...(stacked.length > 0 ? [columnLayer] : []),
      ...labelled("gaps", JSON.stringify(stateTitle("unknown")), TOP, BOTTOM, {
        fill: PAPER,
        stroke: MUTED,
        strokeDash: [3, 3],
      }),
      ...labelled("bands", "datum.run[2]", BOTTOM + 1, BAND_BOTTOM, { fill: FAINT, stroke: PAPER }),
      {
        name: "pieces",
        transform: [...visible("pieces"), ...edges, ...between(TOP, BAND_BOTTOM)],
        mark: { type: "rect", fill: "transparent", aria: false, tooltip: { expr: TOOLTIP } },
        encoding: box,
      },
    ],
  };
}
