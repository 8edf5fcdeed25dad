import * as fc from "fast-check";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { toJson } from "../../reports/exports/json.js";
import { renderPage } from "../../reports/html/page.js";
import { renderMarkdown } from "../../reports/markdown.js";
import { toMarkdown, toTable } from "../../reports/tables.js";
import { buildResult } from "./build-result.js";

const PIECES = [
  "漢字",
  "|",
  "\\",
  "`",
  "<script>",
  "\u001b[31m",
  "\n",
  "\u009b",
  "\u202e",
  " ",
  "@a",
  "😀",
  "x".repeat(60),
];
const label = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 30 });
const labels = fc.uniqueArray(label, { minLength: 1, maxLength: 14 });
const ACTIVE = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u;

function resultWith(variants) {
  const [text] = variants;
  return buildResult({
    variants,
    fixture: text,
    rows: [
      { metric: "size.total", values: variants.map((_, index) => 123_456_789 + index) },
      { metric: text, scenario: text, values: variants.map((reason, index) => (index === 1 ? reason : index)) },
    ],
    warnings: [text],
    failures: [{ kind: "run-failed", fixture: text, variant: text, scenario: text, message: text }],
  });
}

const forAnyLabels = (check) =>
  fc.assert(
    fc.property(labels, (variants) => check(resultWith(variants))),
    { seed: 1, numRuns: 30 },
  );

test("the terminal table fits 100 columns and holds no control character", () => {
  forAnyLabels((result) => {
    const text = toTable(result, { color: false });
    expect(text.split("\n").filter((line) => stringWidth(line) > 100)).toEqual([]);
    expect(text).not.toMatch(ACTIVE);
  });
});

test("JSON reads back as the result and holds no control character", () => {
  forAnyLabels((result) => {
    const text = toJson(result);
    expect(JSON.parse(text)).toEqual(result);
    expect(text).not.toMatch(ACTIVE);
  });
});

test("every row of a Markdown table has the same number of cells", () => {
  forAnyLabels((result) => {
    const text = toMarkdown(result, { color: true });
    const tables = [...text.matchAll(/^### .*\n\n((?:\|.*\n)+)/gm)];
    expect(tables).toHaveLength(2);
    for (const [, table] of tables) {
      const rows = table.trimEnd().split("\n");
      expect(new Set(rows.map((row) => row.replace(/\\./g, "").split("|").length)).size).toBe(1);
    }
    expect(text).not.toMatch(ACTIVE);
  });
});

test.each([
  ["<b>*x*</b> [a](b)", "\\<b\\>\\*x\\*\\</b\\> \\[a\\](b)"],
  ["bun@1.4.0: ask @someone, see #2.", "`bun@1.4.0`: ask `@someone`, see `#2`."],
  ["`@a`|https://example.com", "`` `@a` ``\\|`https://example.com`"],
  ["1. first", "1\\. first"],
  ["---", "\\---"],
])("Markdown keeps %s as text", (text, expected) => {
  expect(renderMarkdown([{ kind: "list", items: [text] }])).toBe(`- ${expected}\n`);
});

test("a message cannot close its Markdown fence", () => {
  const notice = { kind: "notice", tone: "bad", text: "Failed", detail: "```\n<b>" };
  expect(renderMarkdown([notice])).toContain("````text\n```\n<b>\n````");
});

test("labels that do not fit get keys and a legend", () => {
  const long = `/bin/echo ${"word ".repeat(58)}end`;
  const result = buildResult({ variants: ["/bin/true", long], rows: [{ metric: "cpu", values: [1, 2] }] });
  const text = toTable(result, { color: false });
  expect(text).toMatch(/Metric +V1 +V2 /);
  expect(text.replace(/\s+/g, " ")).toContain(`V2 = ${long}`);
});

test("the page keeps labels as text", async () => {
  const page = await renderPage(resultWith(['"><script>\u001b[31m', "constructor", "__proto__"]));
  const [markup] = page.split('<script type="application/json"');
  expect(markup).toContain("&quot;&gt;&lt;script&gt;\\u001b[31m");
  expect(page).not.toContain('"><script>');
});
