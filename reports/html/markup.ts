import escapeHtml from "escape-html";
import { inertLine } from "../inert.js";
import { renderHtml, textElement } from "./blocks.js";
import { unionOf } from "./charts/bar-table.js";
import {
  type Chart,
  type Choice,
  FILTERS,
  type Item,
  type MapChart,
  type Page,
  type PageData,
  type Scope,
  type Section,
  type StoredChart,
} from "./content.js";
import { DataWriter, rowsOfSpec } from "./data-writer.js";

const anchorOf = ({ title }: Section): string => title.toLowerCase().replace(/[^a-z]+/g, "-");

function select(key: string, label: string, options: readonly { value: string; label: string }[]): string {
  const choices = options.map(
    (option) => `<option value="${escapeHtml(option.value)}">${escapeHtml(inertLine(option.label))}</option>`,
  );
  return `<label class="scripted">${escapeHtml(label)} <select data-key="${escapeHtml(key)}">${choices.join("")}</select></label>`;
}

function choiceHtml({ key, label, options }: Choice, data: DataWriter): string {
  data.addChoices(
    key,
    options.map(({ value }) => value),
  );
  const panels = options.map(
    ({ value, items }, index) =>
      `<div data-option="${escapeHtml(value)}"${index > 0 ? " hidden" : ""}>${itemsHtml(items, data)}</div>`,
  );
  return (options.length > 1 ? select(key, label, options) : "") + panels.join("");
}

/** The scope of its rows lets a filter hide a chart without unpacking it. */
function figureHtml({ title, note }: Chart | MapChart, chart: StoredChart, rows: Scope[], data: DataWriter): string {
  const scope = data.scopeAttribute(rows.length > 0 ? unionOf(rows) : {});
  const canvas = `<div class="chart" data-chart="${data.addChart(chart)}"></div>`;
  const zooms = "recipe" in chart && chart.recipe.shows === "strips";
  const reset = zooms ? '<button class="reset-zoom">Reset zoom</button>' : "";
  return `<figure class="scripted"${scope}${zooms ? " data-zoom" : ""}>${textElement("figcaption", title)}${canvas}${reset}${note ? textElement("p", note, "muted") : ""}</figure>`;
}

function contentOf(item: Item, data: DataWriter): string {
  switch (item.kind) {
    case "text":
      if (item.foldedAs === undefined) return renderHtml(item.blocks, data.scopeAttribute);
      return `<details>${textElement("summary", item.foldedAs)}${renderHtml(item.blocks, data.scopeAttribute)}</details>`;
    case "choice":
      return choiceHtml(item, data);
    case "widget":
      return `<div class="scripted" data-widget="${data.addWidget(item)}"></div>`;
    case "chart": {
      const { spec } = item;
      return figureHtml(item, { spec }, rowsOfSpec(spec), data);
    }
    case "map":
      return figureHtml(item, { recipe: item.recipe }, [{ variant: item.variants }], data);
  }
}

function itemsHtml(items: readonly Item[], data: DataWriter): string {
  return items
    .map((item) => `<div class="item"${data.scopeAttribute(item.scope)}>${contentOf(item, data)}</div>`)
    .join("\n");
}

const CLEAR_FILTERS = "Clear filters";

function filtersHtml({ filters }: Page, data: DataWriter): string {
  for (const key of FILTERS) data.addChoices(key, filters[key]);
  const selects = FILTERS.filter((key) => filters[key].length > 1).map((key) =>
    select(
      key,
      key.replace(/^./, (first) => first.toUpperCase()),
      [{ value: "", label: "All" }, ...filters[key].map((value) => ({ value, label: value }))],
    ),
  );
  const clear = selects.length > 0 ? `<button class="clear-filters" hidden>${CLEAR_FILTERS}</button>` : "";
  return `<div class="filters" role="search">${selects.join("")}${clear}</div>`;
}

/** The page's body, and the data that its script needs. */
export function bodyOf(page: Page): { html: string; data: PageData } {
  const data = new DataWriter();
  const sections = page.sections.filter(({ items }) => items.length > 0);
  const links = sections.map((section) => `<a href="#${anchorOf(section)}">${escapeHtml(section.title)}</a>`);
  const buttons = page.downloads.map(
    ({ name }, index) => `<button data-download="${index}">Download ${escapeHtml(name)}</button>`,
  );
  const main = sections.map(
    (section) =>
      `<section id="${anchorOf(section)}">${textElement("h2", section.title)}${itemsHtml(section.items, data)}</section>`,
  );
  const html = `<header>${textElement("h1", page.title)}${textElement("p", page.subtitle, "muted")}
<nav aria-label="Sections">${links.join(" ")}</nav></header>
${filtersHtml(page, data)}
<noscript><p class="muted">Charts and filters need JavaScript. The summary and the tables are complete without it.</p></noscript>
<main>${main.join("\n")}</main>
<aside id="notes" aria-live="polite">
<div id="lacks" class="address-note" hidden><p></p><button>Dismiss</button></div>
<div id="nothing" class="address-note" hidden><p></p><button class="clear-filters">${CLEAR_FILTERS}</button></div>
</aside>
<footer class="scripted">${buttons.join(" ")} <button id="draw-all" hidden>Draw every chart, to print</button></footer>
<div id="tooltip" role="tooltip" hidden></div>`;
  return { html, data: data.finish(page) };
}
