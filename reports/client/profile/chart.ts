// One chart of boxes, with its zoom, keys and tooltips. The flame chart and the treemap differ only in layout.
import { CHAIN_SEPARATOR } from "../../profile/words.js";
import { viewValue } from "../address.js";
import { element, isOutdated } from "../history/elements.js";
import { changeView } from "../place.js";
import { hideTooltip, showTextAt } from "../tooltip.js";
import { detailsOf, labelOf } from "./describe.js";
import type { Box, Layout } from "./layout.js";
import { type Found, search } from "./search.js";
import { pathTo, type Tree, type TreeNode } from "./tree.js";

export interface ChartOptions {
  title: string;
  note: string;
  /** Under which the address keeps the zoom. */
  key: string;
  tree: Tree;
  layout: Layout;
  /** What fills the chart when that box is chosen. */
  zoomOf(node: TreeNode): TreeNode;
}

const NARROWEST_LABEL = 28;
const NARROWEST_TIME = 64;
const LOWEST_LABEL = 18;
const TWO_LINES = 42;
const STEPS_SHOWN = 4;

function boxElement({ node, left, top, width, height, isOpen }: Box, found: Found | null): HTMLElement {
  const state = found === null ? "" : found.marks(node, isOpen) ? "match" : "dimmed";
  const hasLabel = width >= NARROWEST_LABEL && height >= LOWEST_LABEL;
  const kind = `${height < TWO_LINES ? "low" : ""} ${node.row && node.row === node.owner ? "package" : ""}`;
  const label = labelOf(node).slice(0, width >= NARROWEST_TIME ? 2 : 1);
  const made = element(
    "button",
    `box ${state} ${kind}`,
    ...(hasLabel ? label : []).map((part) => element("span", "", part)),
  );
  made.tabIndex = -1;
  made.ariaLabel = node.name;
  Object.assign(made.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  if (node.owner?.colour) made.style.setProperty("--colour", node.owner.colour);
  return made;
}

function neighbour(key: string, { node }: Box, boxes: readonly Box[]): Box | undefined {
  const siblings = boxes.filter((box) => box.node.parent === node.parent);
  const at = siblings.findIndex((box) => box.node === node);
  if (key === "ArrowLeft") return siblings[at - 1];
  if (key === "ArrowRight") return siblings[at + 1];
  return boxes.find((box) => (key === "ArrowUp" ? box.node === node.parent : box.node.parent === node));
}

export class BoxChart {
  readonly figure: HTMLElement;
  readonly #options: ChartOptions;
  readonly #path = element("div", "path");
  readonly #area = element("div", "boxes");
  #boxes: Box[] = [];
  #zoomed: TreeNode;
  /** A finger cannot hover, so its first tap on a box shows the tooltip and its second zooms. */
  #tapped: Box | undefined;
  /** The address when the mouse last began to click here. Its first click may zoom, and move the chart from under it. */
  #clickedAt: string | undefined;
  #isTouch = false;

  constructor(options: ChartOptions) {
    this.#options = options;
    this.#zoomed = options.tree.root;
    const [title, note] = [element("figcaption", "", options.title), element("p", "muted", options.note)];
    const reset = element("button", "reset-zoom", "Reset zoom");
    reset.addEventListener("click", () => this.zoomTo(options.tree.root));
    this.figure = element("figure", options.key, title, note, element("div", "zoom", reset, this.#path), this.#area);
    this.figure.dataset.key = options.key;
    addEventListener("pointerdown", ({ pointerType }) => {
      this.#isTouch = pointerType === "touch";
    });
    addEventListener("mousedown", (event) => this.#onMouseDown(event));
    this.#area.addEventListener("click", (event) => this.#onClick(event));
    this.#area.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") this.#describe(this.#boxAt(event.target), event);
    });
    this.#area.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || hideTooltip());
    this.#area.addEventListener("focusin", ({ target }) => this.#onFocus(target));
    this.#area.addEventListener("focusout", hideTooltip);
    this.figure.addEventListener("keydown", (event) => this.#onKey(event));
  }

  zoomTo(node: TreeNode, step?: "replace"): void {
    changeView(this.figure, { [this.#options.key]: node.parent ? node.name : "" }, "chosen", step);
  }

  draw(query: string): void {
    const { key, tree, layout, zoomOf } = this.#options;
    const [wanted, width] = [viewValue(key), this.#area.clientWidth];
    if (!isOutdated(this.#area, [wanted, width, query])) return;
    const [before, hadFocus] = [this.#zoomed, this.figure.contains(document.activeElement)];
    this.#zoomed = zoomOf(tree.nodes.find(({ name }) => name === wanted) ?? tree.root);
    this.#boxes = layout(this.#zoomed, width);
    const found = search(tree, query);
    const elements = this.#boxes.map((box) => boxElement(box, found));
    this.#area.replaceChildren(...elements);
    this.#area.style.height = `${Math.max(...this.#boxes.map(({ top, height }) => top + height))}px`;
    this.#drawPath();
    hideTooltip();
    // The chart is one stop for the Tab key. After zooming out, that is the box that the reader came from.
    const current = elements[this.#boxes.findIndex(({ node }) => node === before)] ?? elements[0];
    current?.setAttribute("tabindex", "0");
    if (hadFocus) current?.focus({ preventScroll: true });
  }

  #drawPath(): void {
    const path = pathTo(this.#zoomed);
    const steps = path.flatMap((node, at): (Node | string)[] => {
      if (at > 0 && at < path.length - STEPS_SHOWN) return at === 1 ? [`${CHAIN_SEPARATOR}…`] : [];
      const step = element(node === this.#zoomed ? "strong" : "button", "", node.name);
      step.addEventListener("click", () => this.zoomTo(node));
      return at === 0 ? [step] : [CHAIN_SEPARATOR, step];
    });
    this.#path.replaceChildren(...(path.length > 1 ? steps : []));
  }

  #boxAt(target: EventTarget | null): Box | undefined {
    const button = target instanceof Element ? target.closest(".box") : null;
    return button ? this.#boxes[[...this.#area.children].indexOf(button)] : undefined;
  }

  #describe(box: Box | undefined, at: { clientX: number; clientY: number }, ending = ""): void {
    if (box) showTextAt(at, detailsOf(box.node, this.#options.tree.root.size) + ending);
    else hideTooltip();
  }

  /** A double click resets the zoom, and takes the place in history of the zoom that its first click made. */
  #onMouseDown(event: MouseEvent): void {
    if (event.detail === 1) {
      const isHere = event.target instanceof Node && this.#area.contains(event.target);
      this.#clickedAt = isHere && !this.#isTouch ? location.hash : undefined;
    } else if (event.detail === 2 && this.#clickedAt !== undefined) {
      event.preventDefault();
      this.zoomTo(this.#options.tree.root, this.#clickedAt === location.hash ? undefined : "replace");
    }
  }

  #onClick(event: MouseEvent): void {
    const box = this.#boxAt(event.target);
    if (!box || (event.detail > 1 && !this.#isTouch)) return;
    const target = this.#options.zoomOf(box.node);
    const canZoom = target !== this.#zoomed;
    const isFirstTap = event.detail > 0 && this.#isTouch && this.#tapped !== box;
    this.#tapped = box;
    if (isFirstTap) this.#describe(box, event, canZoom ? "\nTap again to zoom." : "");
    else if (canZoom) this.zoomTo(target);
  }

  #onFocus(target: EventTarget | null): void {
    const box = this.#boxAt(target);
    if (!box || !(target instanceof HTMLElement)) return;
    this.#area.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    target.tabIndex = 0;
    target.setAttribute("aria-describedby", "tooltip");
    const { left, top } = target.getBoundingClientRect();
    if (target.matches(":focus-visible")) this.#describe(box, { clientX: left, clientY: top + LOWEST_LABEL });
  }

  #onKey(event: KeyboardEvent): void {
    const box = this.#boxAt(event.target);
    if (event.key === "Escape" && this.#zoomed.parent) this.zoomTo(this.#zoomed.parent);
    // Alt with an arrow is the browser's way back.
    if (!box || !event.key.startsWith("Arrow") || event.altKey) return;
    event.preventDefault();
    const next = this.#area.children[this.#boxes.indexOf(neighbour(event.key, box, this.#boxes) ?? box)];
    if (next instanceof HTMLElement) next.focus();
  }
}
