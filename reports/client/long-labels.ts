// Vega and the browser cut a long label at its end, which is where two paths or variants tend to differ.
import { type Label, shortenApart } from "../html/shorten.js";

/** Vega's SVG renderer keeps each text's item on its element. */
type TextElement = SVGTextElement & { __data__?: { text?: unknown; limit?: number } };

/** Of a list: its padding, border and arrow. */
const LIST_FRAME = 40;
/** As in style.css. A filter shares its line with its name or with other filters. */
const LIST_WIDTHS = { filter: { most: 320, share: 0.72 }, choice: { most: 640, share: 1 } };

/** In a narrower box of a profile, the start of a name says more than a letter or two of each end. */
const NARROWEST_SHORTENED_BOX = 70;
const BOX_PADDING = 8;

const ruler = document.createElement("canvas").getContext("2d");

function fitsIn(element: Element, room: number): (text: string) => boolean {
  const { fontWeight, fontSize, fontFamily } = getComputedStyle(element);
  const font = `${fontWeight} ${fontSize} ${fontFamily}`;
  return (text) => {
    if (!ruler) return true;
    ruler.font = font;
    return ruler.measureText(text).width <= room;
  };
}

function write(labels: readonly (Label & { element: Element })[]): void {
  const texts = shortenApart(labels);
  for (const [at, { element }] of labels.entries()) element.textContent = texts[at] ?? "";
}

function shortenInChart(chart: Element): void {
  const cut = [...chart.querySelectorAll<TextElement>("text")].flatMap((element) => {
    const { text, limit } = element.__data__ ?? {};
    if (typeof text !== "string" || !limit || element.textContent === text.trim()) return [];
    return [{ element, text: text.trim(), fits: fitsIn(element, limit) }];
  });
  write(cut);
}

function shortenInBoxes(area: Element): void {
  const names = [...area.querySelectorAll<HTMLElement>(".box > span:first-child")].flatMap((element) => {
    const width = Number.parseFloat(element.parentElement?.style.width ?? "");
    if (width < NARROWEST_SHORTENED_BOX) return [];
    return [{ element, text: element.textContent ?? "", fits: fitsIn(element, width - BOX_PADDING) }];
  });
  write(names);
}

/** An option's `label` is what the list shows. Its text stays whole. */
function shortenInList(list: HTMLSelectElement, pageWidth: number): void {
  const { most, share } = LIST_WIDTHS[list.closest(".filters") ? "filter" : "choice"];
  const fits = fitsIn(list, Math.min(most, pageWidth * share) - LIST_FRAME);
  const options = [...list.options];
  const texts = shortenApart(options.map(({ text }) => ({ text, fits })));
  for (const [at, option] of options.entries()) {
    const label = texts[at] ?? "";
    if (label !== option.label) Object.assign(option, { label, title: option.text });
  }
}

/** Keeps watch, since a chart writes its texts anew whenever it is drawn or zoomed. */
export function shortenLongLabels(): void {
  const observer = new MutationObserver((records) => {
    const charts = new Set(records.map(({ target }) => target instanceof Element && target.closest(".chart, .boxes")));
    for (const chart of charts) if (chart) (chart.matches(".boxes") ? shortenInBoxes : shortenInChart)(chart);
    // Its own changes need no second look.
    observer.takeRecords();
  });
  observer.observe(document.body, { childList: true, subtree: true });
  const shortenInLists = () => {
    const pageWidth = document.querySelector("main")?.clientWidth ?? 0;
    for (const list of document.querySelectorAll("select")) shortenInList(list, pageWidth);
  };
  shortenInLists();
  addEventListener("resize", shortenInLists);
}
