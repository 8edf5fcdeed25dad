import type { Table } from "../../blocks.js";
import { makeSortable } from "../sorting.js";

/** Strings become text nodes, never markup. */
export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  for (const child of children) made.append(child);
  return made;
}

export function tableElement({ title = "", columns, groups, notes = [] }: Table): HTMLElement {
  const header = element("tr", "", ...columns.map((column) => element("th", column.align, column.title)));
  const bodies = groups.map((group) => {
    const heading = Object.assign(element("th", "", element("span", "", group.title ?? "")), {
      colSpan: columns.length,
      scope: "rowgroup",
    });
    const rows = group.rows.map((row) =>
      element("tr", "", ...row.map(({ text, tone = "" }, at) => element("td", `${columns[at]?.align} ${tone}`, text))),
    );
    return element("tbody", "", ...(group.title ? [element("tr", "", heading)] : []), ...rows);
  });
  const scroller = element("div", "scroll", element("table", "", element("thead", "", header), ...bodies));
  scroller.tabIndex = 0;
  makeSortable(scroller);
  const footnotes = notes.map((note) => element("p", "muted", note));
  return element("div", "table", element("h4", "", title), scroller, ...footnotes);
}

const drawnAs = new WeakMap<Element, string>();

/** Whether `host` shows something other than `look`, which the caller is then taken to draw. */
export function isOutdated(host: Element, look: unknown): boolean {
  const [last, next] = [drawnAs.get(host), JSON.stringify(look)];
  drawnAs.set(host, next);
  return last !== next;
}
