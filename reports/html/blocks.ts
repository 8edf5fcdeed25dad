import escapeHtml from "escape-html";
import type { Block, Scope, Table } from "../blocks.js";
import { inertLine, inertLines } from "../inert.js";

/** An element that holds only text. */
export function textElement(tag: string, text: string, ...classes: (string | undefined)[]): string {
  const names = classes.filter(Boolean).join(" ");
  return `<${tag}${names && ` class="${names}"`}>${escapeHtml(inertLine(text))}</${tag}>`;
}

export const scopeAttribute = (scope?: Scope): string =>
  scope ? ` data-scope="${escapeHtml(JSON.stringify(scope))}"` : "";

function tableHtml({ title, columns, groups, notes = [] }: Table): string {
  const header = columns.map((column) => textElement("th", column.title, column.align)).join("");
  const bodies = groups.map((group) => {
    const heading = group.title
      ? `<tr><th colspan="${columns.length}" scope="rowgroup">${textElement("span", group.title)}</th></tr>`
      : "";
    const rows = group.rows.map((row) => {
      const cells = row.map((cell, column) => textElement("td", cell.text, columns[column]?.align, cell.tone));
      return `<tr${scopeAttribute(row[0]?.scope)}>${cells.join("")}</tr>`;
    });
    return `<tbody>${heading}${rows.join("\n")}</tbody>`;
  });
  return [
    '<div class="table">',
    title ? textElement("h4", title) : "",
    `<div class="scroll" tabindex="0"><table><thead><tr>${header}</tr></thead>${bodies.join("\n")}</table></div>`,
    ...notes.map((note) => textElement("p", note, "muted")),
    "</div>",
  ].join("\n");
}

function blockHtml(block: Block): string {
  switch (block.kind) {
    case "heading":
      return textElement("h3", block.text);
    case "paragraph":
      return textElement("p", block.text);
    case "list":
      return `<ul>${block.items.map((item) => textElement("li", item)).join("\n")}</ul>`;
    case "notice": {
      const detail = block.detail ? `<pre>${escapeHtml(inertLines(block.detail).join("\n"))}</pre>` : "";
      return `<div class="notice ${block.tone}">${textElement("p", block.text)}${detail}</div>`;
    }
    case "table":
      return tableHtml(block);
  }
}

/** A fragment for the body of a page. Tones and alignments become class names. */
export function renderHtml(blocks: readonly Block[]): string {
  return blocks.map(blockHtml).join("\n");
}
