import type { PageData } from "../html/content.js";
import { onViewChange } from "./address.js";
import { drawStoredChart, forgetChart } from "./charts.js";
import { watchCopyButtons } from "./copy.js";
import { data, measured, scopes } from "./data.js";
import { all, isShown } from "./dom.js";
import { applyFilters, hideEmptySections, watchControls } from "./filters.js";
import { applyFolds, watchFolds } from "./folds.js";
import { shortenLongLabels } from "./long-labels.js";
import { watchZooms } from "./map-zoom.js";
import { showLacks, watchNote } from "./note.js";
import { nameParts } from "./parts.js";
import { goToPlace, keepPlace, watchPlace } from "./place.js";
import { defineProfileKinds } from "./profile/widget.js";
import { applySorts, watchSorting } from "./sorting.js";
import { measureStickyBar } from "./sticky-bar.js";
import { unpack } from "./unpack.js";
import { type Drawing, drawWhenNear, letPagePaint } from "./when-near.js";
import { WIDGETS } from "./widgets.js";

const RESIZE_MILLISECONDS = 150;
/** Up to this many are drawn unasked, so that the page is ready to print and search. More wait to be scrolled to. */
const MOST_DRAWN_AHEAD = 150;

async function download({ name, type, text: packed }: PageData["downloads"][number]): Promise<void> {
  const text = await unpack(packed);
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(new Blob([text], { type })),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href));
}

async function drawElement(element: HTMLElement): Promise<void> {
  const widget = data.widgets[Number(element.dataset.widget)];
  if (widget) {
    await WIDGETS.get(widget.name)?.(element, widget.data);
    element.dataset.drawn = "";
    nameParts(element);
    applySorts(element);
  } else await drawStoredChart(element);
  // Only now is it known which tables a widget has, and how far a page map zooms.
  showLacks();
  keepPlace();
}

/** The charts and widgets that the filters leave, the nearest first. */
function drawings(): (Drawing & { isOnScreen: boolean })[] {
  return all("[data-chart], [data-widget]")
    .filter(isShown)
    .map((element) => ({ element, distance: Math.abs(element.getBoundingClientRect().top) }))
    .sort((a, b) => a.distance - b.distance)
    .map(({ element, distance }) => ({
      element,
      draw: () => drawElement(element),
      isOnScreen: distance < innerHeight,
    }));
}

let latestRefresh = 0;
let stopWaiting = () => {};

/** `data-state` on the body says how far it has come: "first-screen", then "drawn". */
async function refresh(mostAhead = MOST_DRAWN_AHEAD): Promise<void> {
  const own = ++latestRefresh;
  document.body.dataset.state = "drawing";
  stopWaiting();
  const known = await Promise.all([scopes, measured]);
  if (own !== latestRefresh) return;
  for (const section of all("main section")) section.hidden = false;
  applyFilters(...known);
  hideEmptySections();
  keepPlace();
  const work = drawings();
  const rest = work.filter(({ isOnScreen }) => !isOnScreen);
  const [ahead, waiting] = rest.length > mostAhead ? [[], rest] : [rest, []];
  for (const { element } of waiting) forgetChart(element);
  for (const button of all("#draw-all")) button.hidden = waiting.length === 0;
  const stages = { "first-screen": work.filter(({ isOnScreen }) => isOnScreen), drawn: ahead };
  for (const [state, stage] of Object.entries(stages)) {
    for (const { draw } of stage) {
      await draw();
      await letPagePaint();
      if (own !== latestRefresh) return;
    }
    document.body.dataset.state = state;
    performance.mark(state);
  }
  stopWaiting = drawWhenNear(waiting);
}

/** Follows what a control would have done by itself. */
function openAddress(): void {
  applySorts(document);
  applyFolds();
  goToPlace();
}

document.body.classList.add("scripting");
measureStickyBar();
shortenLongLabels();
for (const section of all("main section")) nameParts(section);
defineProfileKinds();
watchControls();
watchSorting();
watchFolds();
watchZooms();
watchPlace();
watchNote();
watchCopyButtons();
for (const button of all("[data-download]")) {
  const file = data.downloads[Number(button.dataset.download)];
  if (file) button.addEventListener("click", () => download(file));
}
for (const button of all("#draw-all")) button.addEventListener("click", () => refresh(Infinity));
let resizing: ReturnType<typeof setTimeout> | undefined;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => refresh(), RESIZE_MILLISECONDS);
});
onViewChange((cause) => {
  if (cause === "opened") openAddress();
  showLacks();
  if (cause !== "recorded") void refresh();
});
openAddress();
showLacks();
void refresh();
