import escapeHtml from "escape-html";
import { inertLine } from "../inert.js";
import { renderHtml, scopeAttribute, textElement } from "./blocks.js";
import { type Choice, FILTERS, type Item, type Page, type PageData, type Section } from "./content.js";

const anchorOf = ({ title }: Section): string => title.toLowerCase().replace(/[^a-z]+/g, "-");

function select(key: string, label: string, options: readonly { value: string; label: string }[]): string {
  const choices = options.map(
    (option) => `<option value="${escapeHtml(option.value)}">${escapeHtml(inertLine(option.label))}</option>`,
  );
  return `<label class="scripted">${escapeHtml(label)} <select data-key="${escapeHtml(key)}">${choices.join("")}</select></label>`;
}

function choiceHtml({ key, label, options }: Choice, data: PageData): string {
  const panels = options.map(
    ({ value, items }, index) =>
      `<div data-option="${escapeHtml(value)}"${index > 0 ? " hidden" : ""}>${itemsHtml(items, data)}</div>`,
  );
  return (options.length > 1 ? select(key, label, options) : "") + panels.join("");
}

function contentOf(item: Item, data: PageData): string {
  switch (item.kind) {
    case "text":
      if (item.foldedAs === undefined) return renderHtml(item.blocks);
      return `<details>${textElement("summary", item.foldedAs)}${renderHtml(item.blocks)}</details>`;
    case "choice":
      return choiceHtml(item, data);
    case "widget":
      return `<div class="scripted" data-widget="${data.widgets.push(item) - 1}"></div>`;
    case "chart": {
      const canvas = `<div class="chart" data-chart="${data.charts.push(item.spec) - 1}"></div>`;
      const note = item.note ? textElement("p", item.note, "muted") : "";
      return `<figure class="scripted">${textElement("figcaption", item.title)}${canvas}${note}</figure>`;
    }
  }
}

function itemsHtml(items: readonly Item[], data: PageData): string {
  return items
    .map((item) => `<div class="item"${scopeAttribute(item.scope)}>${contentOf(item, data)}</div>`)
    .join("\n");
}

function filtersHtml({ filters }: Page): string {
  const selects = FILTERS.filter((key) => filters[key].length > 1).map((key) =>
    select(
      key,
      key.replace(/^./, (first) => first.toUpperCase()),
      [{ value: "", label: "All" }, ...filters[key].map((value) => ({ value, label: value }))],
    ),
  );
  return `<div class="filters" role="search">${selects.join("")}</div>`;
}

/** The page's body, and the data that its script needs. */
export function bodyOf(page: Page): { html: string; data: PageData } {
  const data: PageData = { charts: [], widgets: [], downloads: page.downloads };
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
${filtersHtml(page)}
<noscript><p class="muted">Charts and filters need JavaScript. The summary and the tables are complete without it.</p></noscript>
<main>${main.join("\n")}<p id="nothing" class="muted" hidden>Nothing matches these filters.</p></main>
<footer class="scripted">${buttons.join(" ")}</footer>
<div id="tooltip" role="tooltip" hidden></div>`;
  return { html, data };
}
