import { metricOf } from "../../../harness/model/metrics.js";
import type { Figures, Result } from "../../../harness/model/result.js";
import type { Table } from "../../blocks.js";
import { left, right } from "../../comparison/tables.js";
import { formatValue } from "../../units.js";
import { barTable, unionOf } from "../charts/bar-table.js";
import { type Bar, type BarStyle, barCharts, PART_COLORS } from "../charts/bars.js";
import { CONTROL_LOOK, distributionSpec, type Line, lineSpec, lookOf } from "../charts/series.js";
import { type Item, lazyChart, type Section } from "../content.js";
import type { VariantScales } from "../look.js";
import { choice, type Place, placesOf, unavailableItems } from "./cells.js";

const TIMES = ["wall.warm", "wall.cold", "decode.load", "decode.depth", "decode.in-process", "cpu"];

function memoryBar({ find }: Place, variant: string, scales: VariantScales): Bar {
  const [total = null, anonymous = null, file = null] = ["peak", "anonymous", "file"].map(
    (part) => find(variant, `rss.${part}`)?.value,
  );
  const bar = { label: variant, variant, total };
  if (anonymous === null && file === null)
    return { ...bar, values: { "not divided": total }, color: lookOf(variant, scales).color };
  return { ...bar, values: { anonymous, file } };
}

export function memorySection(result: Result, scales: VariantScales): Section {
  const places = placesOf(result, ["rss.peak", "rss.anonymous", "rss.file"]);
  const sets = places.map((place) => ({
    title: `Peak memory (RSS): ${place.title}`,
    scope: place.scope,
    bars: place.variants.map((variant) => memoryBar(place, variant, scales)),
  }));
  const hasParts = sets.some(({ bars }) => bars.some(({ color }) => !color));
  const style: BarStyle = {
    unit: "bytes",
    parts: { anonymous: PART_COLORS.mint, file: PART_COLORS.yellow, "not divided": PART_COLORS.grey },
    heads: ["Variant", "Peak"],
    marksTotal: hasParts,
    note: hasParts
      ? "Anonymous memory is what the program wrote, such as its heap. File memory holds parts of files, such as the engine's code. Both come from traced runs. The figure and ▲ are the peak of plain runs."
      : "The median of the peaks of warm runs.",
  };
  return {
    title: "Memory",
    items: [...barCharts(sets, style), ...unavailableItems(places), ...barTable("Memory, as a table", sets, style)],
  };
}

type Samples = Line & { median: number };

/** A sample stands at its round, a little left or right by its place within the round. */
function inRunOrder({ samples, positions }: Figures, roundLength: number): Pick<Line, "values" | "at" | "names"> {
  const places = samples.map((_, index) => ({ round: index + 1, position: positions?.[index] }));
  const shift = (position?: number) => (position === undefined ? 0 : (position + 0.5) / roundLength - 0.5);
  return {
    values: samples,
    at: places.map(({ round, position }) => Number((round + shift(position)).toFixed(2))),
    names: places.map(({ round, position }) => (position === undefined ? `${round}` : `${round}, run ${position + 1}`)),
  };
}

function samplesOf({ view, scope, variants, find }: Place, metric: string, scales: VariantScales): Samples[] {
  const tracks: { figures?: Figures; look: ReturnType<typeof lookOf> }[] = variants.map((variant) => ({
    figures: find(variant, metric),
    look: lookOf(variant, scales),
  }));
  const control = view.rows.find((row) => row.scenario === scope.scenario && row.metric === metric)?.control;
  if (control)
    tracks.splice(1, 0, {
      figures: control,
      look: { ...CONTROL_LOOK, label: control.variant, variant: control.reference },
    });
  const roundLength = 1 + tracks.flatMap(({ figures }) => figures?.positions ?? []).reduce((a, b) => Math.max(a, b), 0);
  return tracks.flatMap(({ figures, look }) =>
    figures && figures.value !== null ? { ...look, median: figures.value, ...inRunOrder(figures, roundLength) } : [],
  );
}

function spreadTable(sets: readonly { place: Place; series: Samples[] }[]): Table {
  const groups = sets.map(({ place, series }) => ({
    title: place.title,
    rows: series.map(({ label, variant, values, median }) => {
      const sorted = values.toSorted((a, b) => a - b);
      const times = [sorted[0] ?? median, median, sorted.at(-1) ?? median].map((value) => formatValue(value, "s"));
      return [
        { text: label, scope: { ...place.scope, variant } },
        ...[...times, `${values.length}`].map((text) => ({ text })),
      ];
    }),
  }));
  return {
    kind: "table",
    columns: [left("Variant"), ...["Fastest", "Median", "Slowest", "Samples"].map(right)],
    groups,
  };
}

function timeItems(result: Result, metric: string, scales: VariantScales): Item[] {
  const sets = placesOf(result, [metric])
    .map((place) => ({ place, series: samplesOf(place, metric, scales) }))
    .filter(({ series }) => series.length > 0);
  if (sets.length === 0) return [];
  const charts = sets.flatMap(({ place: { title, scope }, series }, index): Item[] => {
    const once = (note: string) => (index === 0 ? note : undefined);
    const meaning = once(
      `${metricOf(result, metric)?.meaning}. Each dot is a run; the line and the figure are the median.`,
    );
    const distribution = lazyChart({ title: `${metric}: ${title}`, scope, note: meaning }, () =>
      distributionSpec(series, "s"),
    );
    if (series.every(({ values }) => values.length < 2)) return [distribution];
    const spec = () => lineSpec(series, { unit: "s", title: "Round", fromZero: false });
    const note = once(
      "Lines that rise or fall together show that the machine drifted. The control is the reference again.",
    );
    return [distribution, lazyChart({ title: `In run order: ${title}`, scope, note }, spec)];
  });
  const scope = unionOf(sets.map(({ place }) => place.scope));
  return [...charts, { kind: "text", foldedAs: `${metric}, as a table`, scope, blocks: [spreadTable(sets)] }];
}

export function timeSection(result: Result, scales: VariantScales): Section {
  const options = TIMES.map((value) => ({ value, items: timeItems(result, value, scales) }));
  return {
    title: "Time",
    items: [...choice("time", "Samples of", options), ...unavailableItems(placesOf(result, TIMES))],
  };
}
