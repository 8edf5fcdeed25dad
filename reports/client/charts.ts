import type { TopLevelSpec } from "vega-lite";
import type { Scope } from "../blocks.js";
import { currentFilter } from "./address.js";
import { specAt } from "./data.js";
import { drawChart } from "./draw.js";
import { hideEmptySections } from "./filters.js";
import { applyZoom } from "./map-zoom.js";

/** The spec with only the rows that the filters admit, and for each row whether they did. */
function filtered(spec: TopLevelSpec): { spec: TopLevelSpec; kept: boolean[] } {
  const admits = currentFilter();
  const kept: boolean[] = [];
  const sift = (rows: unknown) =>
    Array.isArray(rows) ? rows.filter((row: Scope) => kept[kept.push(admits(row)) - 1]) : rows;
  const datasets = Object.entries(spec.datasets ?? {}).map(([name, rows]) => [name, sift(rows)]);
  const data = spec.data && "values" in spec.data ? { data: { values: sift(spec.data.values) } } : {};
  // Vega writes into the rows that it is given.
  return { spec: structuredClone({ ...spec, ...data, datasets: Object.fromEntries(datasets) }) as TopLevelSpec, kept };
}

const drawnAs = new WeakMap<Element, string>();

/** Draws the chart of `element` with the rows that the filters admit, or hides it where none is left. */
export async function drawStoredChart(element: HTMLElement): Promise<void> {
  const whole = await specAt(Number(element.dataset.chart));
  if (!whole || !element.parentElement || element.clientWidth === 0) return;
  const { spec, kept } = filtered(whole);
  // The figure's scope admits each filter on its own, but maybe no row meets them all.
  if (kept.length > 0 && !kept.includes(true)) {
    element.parentElement.hidden = true;
    return hideEmptySections();
  }
  const look = `${element.clientWidth} ${kept.map(Number).join("")}`;
  if (drawnAs.get(element) === look) return applyZoom(element);
  drawnAs.set(element, look);
  await applyZoom(element, await drawChart(element, spec));
}

/** What was drawn under other filters must not be printed or found while it waits to be drawn again. */
export function forgetChart(element: HTMLElement): void {
  if (drawnAs.delete(element)) element.replaceChildren();
}
