import { formatValue } from "../../units.js";
import type { Page, PageState } from "./strip.js";

export const STATE_NAMES: Record<PageState, string> = {
  touched: "touched",
  read: "read (touches not counted)",
  ahead: "only read ahead",
  never: "never read",
  untouched: "not touched",
  unknown: "not counted",
};

export const STATES = Object.keys(STATE_NAMES) as PageState[];

export const stateTitle = (state: PageState): string =>
  STATE_NAMES[state].replace(/^./, (first) => first.toUpperCase());

export const countOf = (pages: readonly Page[], wanted: PageState): number =>
  pages.reduce((count, { state }) => count + Number(state === wanted), 0);

/** Such as "1,200 touched, 80 only read ahead". States that no page has are left out. */
export function tally(pages: readonly Page[]): string {
  return STATES.map((state) => ({ state, count: countOf(pages, state) }))
    .filter(({ count }) => count > 0)
    .map(({ state, count }) => `${formatValue(count, "count")} ${STATE_NAMES[state]}`)
    .join(", ");
}
