// Names by which the address refers to a table, a page map, a choice or folded details: `size.packages`.
// They come from titles and not from positions, so that a link outlives the next night's page.
import { all, isShown } from "./dom.js";

const LONGEST_NAME = 60;

/** Gives each title a name that is fit for an address, with a number where it has given that name before. */
export function namer(): (title: string) => string {
  const counts = new Map<string, number>();
  return (title) => {
    const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["untitled"];
    const name = words.join("-").slice(0, LONGEST_NAME);
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name}_${count}` : name;
  };
}

const PARTS = ".table, details, figure[data-zoom], label:has(> select)";

function titleOf(part: HTMLElement): string {
  const title = part.querySelector(":scope > :is(h4, summary, figcaption)")?.textContent;
  const folded = part.closest("details")?.querySelector("summary")?.textContent ?? "";
  return title || (part.querySelector("select")?.dataset.key ?? `table ${folded}`);
}

/** `within` is a section, or a widget that has just been drawn. */
export function nameParts(within: HTMLElement): void {
  const [section, nameOf] = [within.closest("section")?.id, namer()];
  for (const part of all(PARTS, within)) part.dataset.part = `${section}.${nameOf(titleOf(part))}`;
}

export const sectionOfPart = (name: string): HTMLElement | undefined =>
  all("main section").find(({ id }) => id === name.split(".")[0]);

/** Each profile has charts of the same names, so the one that is shown comes first. */
export function partNamed(name: string): HTMLElement | undefined {
  const parts = all(`[data-part="${CSS.escape(name)}"]`);
  return parts.find(isShown) ?? parts[0];
}

/** The name of the part, or else of the section, that holds `element`. */
export function nameAround(element: Element): string | undefined {
  const holder = element.closest<HTMLElement>("[data-part], main section");
  return holder?.dataset.part ?? holder?.id;
}
