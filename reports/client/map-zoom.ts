// Keeps the zoom of each page map in the address, as `level_position`.
import type { View } from "vega";
import { defineKind, onViewChange, viewValue } from "./address.js";
import { all } from "./dom.js";
import { partNamed } from "./parts.js";
import { changeView } from "./place.js";

const KIND = "zoom";
/** A drag is one step in the browser's history, and each of its moves should not be. */
const GESTURE_MILLISECONDS = 200;

const views = new WeakMap<Element, View>();
/** The maps that the reader has moved since the address was written. */
const moving = new Map<Element, ReturnType<typeof setTimeout>>();

const keyOf = (figure: HTMLElement): string => `${KIND}.${figure.dataset.part}`;
const zoomOf = (view: View): string =>
  view.signal("zoom") > 0 ? `${view.signal("zoom")}_${view.signal("position")}` : "";

function isZoomOf(figure: HTMLElement, value: string): boolean {
  const [, level, position] = /^(\d+(?:\.\d+)?)_(\d+(?:\.\d+)?)$/.exec(value) ?? [];
  // The deepest level is known once the map is drawn.
  const deepest = figure.querySelector<HTMLInputElement>('input[name="zoom"]')?.max ?? Infinity;
  return Number(level) <= Number(deepest) && Number(position) <= 100;
}

function stopMoving(figure: Element): void {
  clearTimeout(moving.get(figure));
  moving.delete(figure);
}

async function show(view: View, zoom: string): Promise<void> {
  const [level = 0, position = 0] = zoom.split("_").map(Number);
  await view.signal("zoom", level).signal("position", position).runAsync();
}

function record(figure: HTMLElement, zoom: string): void {
  stopMoving(figure);
  if (zoom !== viewValue(keyOf(figure))) changeView(figure, { [keyOf(figure)]: zoom }, "recorded");
}

/** Zooms the chart of `canvas` as the address says, if it is a page map. `drawn` is given when it is new. */
export async function applyZoom(canvas: HTMLElement, drawn?: View): Promise<void> {
  const figure = canvas.closest<HTMLElement>("[data-zoom]");
  const view = figure && (drawn ?? views.get(figure));
  if (!view) return;
  if (!moving.has(figure) || drawn) await show(view, viewValue(keyOf(figure)));
  if (!drawn) return;
  views.set(figure, view);
  const onMove = () => {
    stopMoving(figure);
    if (zoomOf(view) === viewValue(keyOf(figure))) return;
    moving.set(
      figure,
      setTimeout(() => record(figure, zoomOf(view)), GESTURE_MILLISECONDS),
    );
  };
  view.addSignalListener("zoom", onMove).addSignalListener("position", onMove);
}

export function watchZooms(): void {
  defineKind(KIND, ({ part, value }) => {
    const figure = partNamed(part);
    if (!figure?.matches("[data-zoom]")) return `page map “${part}” to zoom`;
    return isZoomOf(figure, value) ? undefined : `zoom “${value}”`;
  });
  onViewChange((cause) => {
    if (cause === "opened") for (const figure of moving.keys()) stopMoving(figure);
  });
  for (const figure of all("[data-zoom]")) {
    const reset = async () => {
      const view = views.get(figure);
      record(figure, "");
      if (view) await show(view, "");
    };
    figure.querySelector(".reset-zoom")?.addEventListener("click", reset);
    figure.addEventListener("dblclick", ({ target }) => target instanceof SVGElement && reset());
  }
}
