import type { Scope } from "../blocks.js";
import { RUN_KEYS } from "../history/columns-types.js";
import { FILTERS } from "../html/content.js";
import { inertLine } from "../inert-line.js";
import { activeFilters, currentFilter, defineKind, type Filters, viewValue } from "./address.js";
import { data } from "./data.js";
import { all, isShown } from "./dom.js";
import { changeView } from "./place.js";

const NOUNS = new Map<string, string>([
  ...FILTERS.map((key) => [key, key] as const),
  ...Object.values(RUN_KEYS).map((key) => [key, "run"] as const),
]);

export function watchControls(): void {
  for (const [key, values] of Object.entries(data.choices)) {
    const has = (value: string) =>
      values.some((known) => known === value || (key === "metric" && known.startsWith(`${value}.`)));
    defineKind(key, ({ value }) => (has(value) ? undefined : `${NOUNS.get(key) ?? `“${key}” choice`} “${value}”`));
  }
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && target.dataset.key)
      changeView(target, { [target.dataset.key]: target.value });
  });
  for (const button of all(".clear-filters")) {
    button.addEventListener("click", () => {
      changeView(button, Object.fromEntries(FILTERS.map((key) => [key, ""])));
      // The button is about to be hidden.
      all(".filters select")[0]?.focus({ preventScroll: true });
    });
  }
}

/** Safari shows an option that is only hidden. */
function offer(option: HTMLOptionElement, isOffered: boolean): void {
  option.hidden = option.disabled = !isOffered;
}

function hasContent(panel: HTMLElement): boolean {
  const scoped = all(".item[data-scope], .item:not([data-scope]) > figure", panel);
  return scoped.length === 0 || scoped.some(({ hidden }) => !hidden);
}

function applyChoices(): void {
  for (const select of all<HTMLSelectElement>("select[data-key]")) {
    const panels = all(":scope > [data-option]", select.closest(".item") ?? select);
    select.value = viewValue(select.dataset.key ?? "");
    if (select.selectedIndex < 0) select.selectedIndex = 0;
    // Where the filters have emptied the chosen panel, show one that they have not.
    const filled = new Set(panels.filter(hasContent).map(({ dataset }) => dataset.option));
    if (filled.size > 0 && !filled.has(select.value)) select.value = [...filled][0] ?? "";
    for (const option of select.options) offer(option, filled.size === 0 || filled.has(option.value));
    for (const panel of panels) panel.hidden = panel.dataset.option !== select.value;
  }
}

/** Each filter offers what goes with the others. An address can still name filters that do not go together. */
function offerMatches(measured: readonly Scope[]): void {
  const active = activeFilters();
  // One filter alone always stands: a variant that failed has no figures, but the page says why.
  const match = (filters: Filters) => filters.length < 2 || measured.some(currentFilter(filters));
  for (const key of FILTERS) {
    const others = active.filter((filter) => filter.key !== key);
    for (const option of all<HTMLOptionElement>(`.filters [data-key="${key}"] option`))
      offer(option, option.selected || option.value === "" || match([...others, { key, wanted: option.value }]));
  }
  for (const button of all(".filters .clear-filters")) button.hidden = active.length === 0;
  const names = new Intl.ListFormat("en").format(active.map(({ key, wanted }) => `the ${key} “${inertLine(wanted)}”`));
  for (const note of all("#nothing")) {
    note.hidden = match(active);
    note.querySelector("p")?.replaceChildren(note.hidden ? "" : `Nothing matches ${names} together.`);
  }
}

export function applyFilters(scopes: readonly Scope[], measured: readonly Scope[]): void {
  const admitted = scopes.map(currentFilter());
  for (const element of all("[data-scope]")) element.hidden = !admitted[Number(element.dataset.scope)];
  applyChoices();
  offerMatches(measured);
  const hideIfEmpty = (selector: string, content: string) => {
    for (const element of all(selector)) element.hidden = element.querySelector(content) === null;
  };
  hideIfEmpty("tbody", "tr:not([hidden]) td");
  hideIfEmpty(".table", "tbody:not([hidden])");
}

export function hideEmptySections(): void {
  for (const section of all("main section")) {
    section.hidden = false;
    section.hidden = !all(".item > :not(label, [data-option])", section).some(isShown);
    for (const link of all(`nav a[href="#${section.id}"]`)) link.hidden = section.hidden;
  }
}
