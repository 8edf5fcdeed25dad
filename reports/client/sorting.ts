import { parseQuantity } from "../../harness/model/quantity.js";
import { defineKind, viewValue } from "./address.js";
import { all } from "./dom.js";
import { namer, partNamed, sectionOfPart } from "./parts.js";
import { changeView } from "./place.js";

const KIND = "sort";
const DESCENDING = ".descending";

const sortedAs = new WeakMap<Element, string>();
/** The rows of each group as the page had them. */
const unsorted = new WeakMap<Element, HTMLTableRowElement[]>();

const keyOf = (table: HTMLElement): string => `${KIND}.${table.dataset.part}`;
const headerOf = (table: HTMLElement, sort: string): HTMLTableCellElement | undefined =>
  all<HTMLTableCellElement>("thead th", table).find(({ dataset }) => dataset.column === sort.replace(DESCENDING, ""));

/** The first figure in a cell, in its base unit. */
function figureOf(text: string): number | undefined {
  const [, sign, amount = "", unit = ""] = /^[±<]?([+-]?)([\d,.]+)\s?(\p{L}*)/u.exec(text.trim()) ?? [];
  const quantity = `${amount.replaceAll(",", "")}${unit}`;
  const size = parseQuantity(quantity, "bytes") ?? parseQuantity(quantity, "s") ?? parseQuantity(quantity, "count");
  return size !== undefined && sign === "-" ? -size : size;
}

function sorted(rows: readonly HTMLTableRowElement[], column: number, direction: number): HTMLTableRowElement[] {
  const cells = rows.map((row) => {
    const text = row.cells[column]?.textContent ?? "";
    return { row, text, figure: figureOf(text) };
  });
  cells.sort((a, b) => {
    if (a.figure !== undefined && b.figure !== undefined) return direction * (a.figure - b.figure);
    if (a.figure === b.figure) return direction * a.text.localeCompare(b.text, "en", { numeric: true });
    return a.figure === undefined ? 1 : -1;
  });
  return cells.map(({ row }) => row);
}

function applySort(table: HTMLElement): void {
  const sort = viewValue(keyOf(table));
  if (sort === (sortedAs.get(table) ?? "")) return;
  sortedAs.set(table, sort);
  const [header, direction] = [headerOf(table, sort), sort.endsWith(DESCENDING) ? -1 : 1];
  for (const other of all("thead th", table)) other.removeAttribute("aria-sort");
  header?.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  // Rows stay within their groups, whose titles are part of what they mean.
  for (const body of all("tbody", table)) {
    const rows = unsorted.get(body) ?? all<HTMLTableRowElement>("tr:has(td)", body);
    unsorted.set(body, rows);
    body.append(...(header ? sorted(rows, header.cellIndex, direction) : rows));
  }
}

export function applySorts(within: ParentNode): void {
  for (const table of all(".table", within)) applySort(table);
}

/** Ascending, then descending, then as the page had it. */
function sortBy(header: HTMLTableCellElement): void {
  const [table, { column = "" }] = [header.closest<HTMLElement>(".table"), header.dataset];
  if (!table) return;
  const steps = [column, column + DESCENDING, ""];
  changeView(table, { [keyOf(table)]: steps[steps.indexOf(viewValue(keyOf(table))) + 1] ?? column }, "recorded");
  applySort(table);
}

export function makeSortable(within: ParentNode): void {
  for (const head of all("thead", within)) {
    const nameOf = namer();
    for (const header of all<HTMLTableCellElement>("th", head)) {
      const button = document.createElement("button");
      header.dataset.column = nameOf(header.textContent ?? "");
      button.append(...header.childNodes);
      button.addEventListener("click", () => sortBy(header));
      header.append(button);
    }
  }
}

export function watchSorting(): void {
  defineKind(KIND, ({ part, value }) => {
    const table = partNamed(part);
    if (table?.matches(".table")) return headerOf(table, value) ? undefined : `column “${value}” to sort by`;
    const mayCome = sectionOfPart(part)?.querySelector("[data-widget]:not([data-drawn])");
    return mayCome ? undefined : `table “${part || value}” to sort`;
  });
  makeSortable(document);
}
