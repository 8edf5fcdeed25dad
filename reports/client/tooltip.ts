const MARGIN = 12;
const EDGE = 4;
/** A finger covers far more than a dot or a dashed rule. */
const REACH = 24;

/** Vega's SVG renderer keeps each mark's item on its element. */
type MarkElement = SVGGraphicsElement & { __data__?: { tooltip?: unknown } };

let isByFinger = false;
let wasOpenAtTouch: string | null = null;

const tooltipBox = () => document.getElementById("tooltip");

export function hideTooltip(): void {
  tooltipBox()?.setAttribute("hidden", "");
}

/** It writes only text, whatever the names in the data. */
export function showTextAt({ clientX, clientY }: { clientX: number; clientY: number }, text: string): void {
  const box = tooltipBox();
  if (!box || !visualViewport) return;
  // What is in sight, which is less than the window once two fingers have zoomed it.
  const { offsetLeft, offsetTop, width, height } = visualViewport;
  box.hidden = false;
  box.textContent = text;
  box.style.setProperty("--room", `${width - 2 * EDGE}px`);
  const fit = (at: number, size: number, start: number, room: number) => {
    const last = start + room - EDGE - size;
    return Math.max(start + EDGE, Math.min(last, at + MARGIN > last ? at - MARGIN - size : at + MARGIN));
  };
  box.style.left = `${fit(clientX, box.offsetWidth, offsetLeft, width)}px`;
  box.style.top = `${fit(clientY, box.offsetHeight, offsetTop, height)}px`;
}

function textOf(value: unknown): string {
  if (value === null || value === undefined) return "";
  const lines = typeof value === "object" ? Object.entries(value).map((pair) => pair.join(": ")) : [String(value)];
  return lines.join("\n");
}

/** Vega's tooltip handler. It follows a pointer that moves, which a tap is not. */
export function showTooltip(_handler: unknown, event: MouseEvent, _item: unknown, value: unknown): void {
  if (isByFinger) return;
  const text = textOf(value);
  if (text) showTextAt(event, text);
  else hideTooltip();
}

/** The text of the nearest mark within reach; among equals, of the topmost. */
function textNear(chart: Element, { clientX, clientY }: PointerEvent): string {
  let [nearest, least] = ["", REACH];
  for (const mark of chart.querySelectorAll<MarkElement>(".role-mark > *")) {
    const text = textOf(mark.__data__?.tooltip);
    if (!text) continue;
    const { left, right, top, bottom } = mark.getBoundingClientRect();
    const distance = Math.hypot(
      Math.max(left - clientX, 0, clientX - right),
      Math.max(top - clientY, 0, clientY - bottom),
    );
    if (distance <= least) [nearest, least] = [text, distance];
  }
  return nearest;
}

function notePointer({ pointerType }: PointerEvent): void {
  isByFinger = pointerType === "touch";
}

addEventListener("pointermove", notePointer, { capture: true });
// A finger never leaves what it tapped, so the next touch, wherever it lands, closes the tooltip.
addEventListener("pointerdown", (event) => {
  notePointer(event);
  if (!isByFinger) return;
  wasOpenAtTouch = tooltipBox()?.hidden ? null : (tooltipBox()?.textContent ?? null);
  hideTooltip();
});
// A touch that scrolls ends in pointercancel instead.
addEventListener("pointerup", (event) => {
  const chart = isByFinger && event.target instanceof Element && event.target.closest(".chart svg");
  const text = chart && textNear(chart, event);
  if (text && text !== wasOpenAtTouch) showTextAt(event, text);
});
addEventListener("keydown", ({ key }) => key === "Escape" && hideTooltip());
