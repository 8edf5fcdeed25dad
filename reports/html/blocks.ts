import escapeHtml from "escape-html";
import type { Block, Column, Notice, Scope, Table, Tone } from "../blocks.js";
import { inertLine, inertLines } from "../inert.js";

/** An element that holds only text. */
export function textElement(tag: string, text: string, ...classes: (string | undefined)[]): string {
  const names = classes.filter(Boolean).join(" ");
  return `<${tag}${names && ` class="${names}"`}>${escapeHtml(inertLine(text))}</${tag}>`;
}

/** The page's script copies the element before it. */
const COPY_BUTTON = '<button class="copy scripted" aria-live="polite">Copy</button>';

/** Messages put a command that they advise between backticks. */
const sentenceElement = (tag: string, text: string, className?: string): string =>
  textElement(tag, text, className).replace(/`(bench [^`]+)`/g, `<code>$1</code>${COPY_BUTTON}`);

const listHtml = (items: readonly string[]): string =>
  `<ul>${items.map((item) => sentenceElement("li", item)).join("\n")}</ul>`;

function detailHtml({ detail, isList, isCommand }: Notice): string {
  if (!detail) return "";
  if (isList) return listHtml(detail.split("\n"));
  // A command keeps its tabs, since it is copied.
  const shown = isCommand ? detail.replace(/[^\t\n]+/g, inertLine) : inertLines(detail).join("\n");
  const html = `<pre>${escapeHtml(shown)}</pre>`;
  return isCommand ? `<div class="command">${html}${COPY_BUTTON}</div>` : html;
}

type ScopeAttribute = (scope?: Scope) => string;

/** A figure with words around it may wrap, or it would push the verdict out of sight. */
const LONGEST_FIGURE = 20;

/** Cells are most of a large page, so they have no class for the default alignment, and no end tag, which is optional. */
function cellHtml(tag: "th" | "td", text: string, align?: Column["align"], tone?: Tone): string {
  const figure = text.length > LONGEST_FIGURE ? "right phrase" : "right";
  return textElement(tag, text, align === "right" && text ? figure : undefined, tone).slice(0, -`</${tag}>`.length);
}

function tableHtml({ title, columns, groups, notes = [] }: Table, scopeAttribute: ScopeAttribute): string {
  const header = columns.map((column) => cellHtml("th", column.title, column.align)).join("");
  const bodies = groups.map((group) => {
    const heading = group.title
      ? `<tr><th colspan="${columns.length}" scope="rowgroup">${textElement("span", group.title)}</th></tr>`
      : "";
    const rows = group.rows.map((row) => {
      const cells = row.map((cell, column) => cellHtml("td", cell.text, columns[column]?.align, cell.tone));
      return `<tr${scopeAttribute(row[0]?.scope)}>${cells.join("")}</tr>`;
    });
    return `<tbody>${heading}${rows.join("\n")}</tbody>`;
  });
  return [
    '<div class="table">',
    title ? textElement("h4", title) : "",
    `<div class="scroll" tabindex="0"><table><thead><tr>${header}</tr></thead>${bodies.join("\n")}</table></div>`,
    ...notes.map((note) => sentenceElement("p", note, "muted")),
    "</div>",
  ].join("\n");
}

function blockHtml(block: Block, scopeAttribute: ScopeAttribute): string {
  switch (block.kind) {
    case "heading":
      return textElement("h3", block.text);
    case "paragraph":
      return sentenceElement("p", block.text);
    case "list":
      return listHtml(block.items);
    case "notice":
      return `<div class="notice ${block.tone}">${sentenceElement("p", block.text)}${detailHtml(block)}</div>`;
    case "table":
      return tableHtml(block, scopeAttribute);
  }
}

/** A fragment for the body of a page. Tones and alignments become class names. */
export function renderHtml(blocks: readonly Block[], scopeAttribute: ScopeAttribute): string {
  return blocks.map((block) => blockHtml(block, scopeAttribute)).join("\n");
}
