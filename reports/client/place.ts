// Where the page is scrolled to. The address names the section or part that was last used, and each step in the
// browser's history remembers the exact spot. The browser's own way counts pixels, which move as charts are drawn.
import { FILTERS } from "../html/content.js";
import { defineKind, PLACE_KEY, type Setting, viewSettings, viewValue, writeAddress } from "./address.js";
import { all, isShown } from "./dom.js";
import { nameAround, partNamed, sectionOfPart } from "./parts.js";

/** The item of that index lies `top` pixels below the top of the screen. */
interface Spot {
  item: number;
  top: number;
}

const SCROLLING_MILLISECONDS = 150;
/** A part within this share of a screen from its section's heading is shown with that heading. */
const NEAR_HEADING = 0.25;

const items = all("header, main .item:not(:has(.item))");
const topOf = (element: Element): number => element.getBoundingClientRect().top;
const firstBelow = (elements: HTMLElement[], line: number): HTMLElement | undefined =>
  elements.find((element) => isShown(element) && element.getBoundingClientRect().bottom > line);

/** The first line of the screen that the sticky bar does not cover. */
function firstFreeLine(): number {
  const section = document.querySelector("main section");
  return section ? Number.parseFloat(getComputedStyle(section).scrollMarginTop) : 0;
}

/** While it is set, the page is kept at the place that `distance` measures the way to. */
let held: { distance: () => number; scrolled: number; height: number } | undefined;

/** The scroll bar and the browser's search send no input. Where the height has changed, drawing moved the page. */
function releaseIfScrolled(): void {
  if (held && Math.abs(held.scrolled - scrollY) > 1 && held.height === document.body.offsetHeight) held = undefined;
}

export function keepPlace(): void {
  releaseIfScrolled();
  if (!held) return;
  scrollBy({ top: held.distance(), behavior: "instant" });
  held = { ...held, scrolled: scrollY, height: document.body.offsetHeight };
}

function distanceTo(name: string): number {
  const [section, part] = [sectionOfPart(name), partNamed(name)];
  if (!section || !isShown(section)) return -scrollY;
  const isFar = part && isShown(part) && topOf(part) - topOf(section) > NEAR_HEADING * innerHeight;
  return topOf(isFar ? part : section) - firstFreeLine();
}

const isFilter = ({ key }: Setting): boolean => FILTERS.some((filter) => filter === key);

/** For an address that names no place: one typed by hand, or written by an earlier release. */
function placeOfSetting(setting: Setting): string | undefined {
  if (isFilter(setting)) return undefined;
  const { key, part } = setting;
  const control = all(`main [data-key="${CSS.escape(key)}"]`).find(isShown);
  return part || (control && nameAround(control));
}

/** Goes to the place of the address, and stays there through late drawing until the reader moves. */
export function goToPlace(): void {
  const spot: Spot | null = history.state;
  const distance = () => {
    const item = spot && items[spot.item];
    if (item && isShown(item)) return topOf(item) - spot.top;
    return distanceTo(viewValue(PLACE_KEY) || (viewSettings().map(placeOfSetting).findLast(Boolean) ?? ""));
  };
  held = { distance, scrolled: scrollY, height: 0 };
  keepPlace();
  // Nothing is drawn above the top.
  if (!spot && !viewValue(PLACE_KEY) && viewSettings().every(isFilter)) held = undefined;
}

function rememberSpot(): void {
  const item = firstBelow(items, firstFreeLine());
  if (item && !held) history.replaceState({ item: items.indexOf(item), top: topOf(item) } satisfies Spot, "");
}

/** The sticky bar lies in no section, so its place is the section under it. */
const placeOf = (control: Element): string =>
  nameAround(control) ?? firstBelow(all("header, main section"), 2 * firstFreeLine())?.id ?? "";

/** Puts what the reader did with `control` in the address, as a step that Back undoes. */
export function changeView(
  control: Element,
  changes: Record<string, string>,
  cause: "chosen" | "recorded" = "chosen",
  step?: "replace",
): void {
  rememberSpot();
  held = undefined;
  writeAddress({ ...changes, [PLACE_KEY]: placeOf(control) }, cause, step);
}

function watchLinks(): void {
  for (const link of all<HTMLAnchorElement>("nav a")) {
    // Following the link would replace the rest of the address.
    link.addEventListener("click", (event) => {
      const section = sectionOfPart(link.hash.slice(1));
      if (!section || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      changeView(section, {}, "recorded");
      section.tabIndex = -1;
      section.focus({ preventScroll: true });
      goToPlace();
    });
  }
}

export function watchPlace(): void {
  defineKind(PLACE_KEY, ({ value }) => (sectionOfPart(value) ? undefined : `section “${value}”`));
  history.scrollRestoration = "manual";
  new ResizeObserver(keepPlace).observe(document.body);
  const release = () => {
    held = undefined;
  };
  for (const input of ["wheel", "keydown", "pointerdown"]) addEventListener(input, release, { passive: true });
  let scrolling: ReturnType<typeof setTimeout> | undefined;
  addEventListener("scroll", () => {
    releaseIfScrolled();
    clearTimeout(scrolling);
    scrolling = setTimeout(rememberSpot, SCROLLING_MILLISECONDS);
  });
  watchLinks();
}
