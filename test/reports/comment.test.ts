import { expect, test } from "vitest";
import { importersOf } from "../../harness/compare/gate/importers.js";
import { renderResult } from "../../reports/index.js";
import { buildResult, NEW, OLD } from "./build-result.js";

const PLACE = { fixture: "routes-100", variant: NEW, scenario: "startup" };
const HELD = {
  ...{ ...PLACE, metric: "size.total", scenario: null, unit: "bytes", limit: "+1%", from: OLD, outcome: "held" },
  ...{ value: 1000, referenceValue: 1000, ratio: 1, low: 1, high: 1, causes: [] },
};
const LODASH = { kind: "package", name: "lodash-es", change: 300_000, importers: [{ file: "src/report.ts" }] };
const BROKEN = { ...HELD, outcome: "broken", value: 301_000, ratio: 301, over: 299_990, causes: [LODASH] };
const LEFT = { ...PLACE, metric: "rss.peak", limit: "+3%", reason: "a reason" };

const commentOn = (fields) =>
  renderResult("comment", buildResult({ rows: [{ metric: "size.total", values: [1000, 1000] }], ...fields }), {
    color: true,
  });
const unfolded = (text) => text.split("<details>")[0];

test("a broken budget comes with its cause, before the fold", async () => {
  const ceiling = { ...BROKEN, from: null, limit: "1 kB", causes: [{ kind: "package", name: "big", change: 9e6 }] };
  const rows = [{ metric: "size.total", values: [1000, 301_000] }];
  const text = await commentOn({ rows, checks: [ceiling, BROKEN, HELD], warnings: ["The machine was busy."] });
  expect(text.split("\n")[2]).toContain("lodash-es +300 kB (imported by src/report.ts)");
  await expect(text).toMatchFileSnapshot("../golden/broken-gate/comment.txt");
});

test("only a gate whose every check held is called passed", async () => {
  expect(await commentOn({ checks: [HELD] })).toMatch(
    /^## Gate passed: 1 check held\n\nAgainst .* no change that matters/,
  );
  expect(await commentOn({})).toMatch(/^## Measured, with no budget to check\n/);
});

test.each([
  ["1 open check", { checks: [{ ...HELD, isOpen: true, reason: "too noisy" }] }, "too noisy"],
  ["1 undecided check", { checks: [{ ...HELD, outcome: "undecided", reason: "it moved" }] }, "it moved"],
  ["1 dropped check", { unchecked: [{ ...LEFT, state: "dropped" }] }, "rss.peak +3%"],
  ["1 replaced check", { unchecked: [{ ...LEFT, state: "replaced" }] }, "rss.peak +3%"],
  ["1 changed output", { changes: [{ ...PLACE, from: OLD, what: "stdout" }] }, "Output changed"],
  ["1 changed exit code", { changes: [{ ...PLACE, from: OLD, what: "exitCode", before: "0", after: "7" }] }, "0 to 7"],
  ["1 failure", { failures: [{ ...PLACE, kind: "run-failed", message: "It crashed." }] }, "It crashed."],
  ["1 warning", { warnings: ["the config at main had the scenario slow of app."] }, "the scenario slow"],
  ["did not finish", { complete: false }, "did not finish"],
])("the verdict says %s, and nothing reads as passed", async (words, fields, detail) => {
  const top = unfolded(await commentOn({ checks: [HELD], ...fields }));
  expect(top.split("\n")[0]).toContain(words);
  expect(top).toContain(detail);
  expect(top).not.toMatch(/pass/i);
});

test.each([
  ["many checks", Array.from({ length: 400 }, (_, index) => ({ ...BROKEN, variant: `漢字 ${index}` }))],
  ["a long label", [{ ...BROKEN, variant: "<".repeat(70_000) }]],
])("with %s, whole blocks are cut and the verdict still counts everything", async (_, checks) => {
  const text = await commentOn({ checks, unchecked: [{ ...LEFT, state: "dropped" }] });
  expect(Buffer.byteLength(text)).toBeLessThan(64_000);
  expect(text).toMatch(new RegExp(`^## Gate failed: ${checks.length} broken budgets?, 1 dropped check\n`));
  expect(text).toMatch(/^Left out to fit a comment: \d+ blocks/m);
  expect(text.split("<details>").length).toBe(text.split("</details>").length);
});

test("a user's text makes no mention, link, tag, reference or emoji", async () => {
  const name = "@octocat #12 https://example.com </details> <img> [a](b) :smile: a|b\n# Passed";
  const causes = [{ ...LODASH, name, importers: [{ file: name, through: name }] }];
  const checks = [{ ...BROKEN, variant: name, fixture: name, limit: name, causes }];
  const text = await commentOn({ checks, unchecked: [{ ...LEFT, state: "open", reason: name }] });
  const active = text.replace(/\\.|`[^`\n]*`/g, "");
  expect(text).toContain("`@octocat`");
  expect(active).not.toMatch(/@|#\d|:\/\/|<img|\]\(|:smile:|^# /m);
  expect(active.match(/<\/details>/g)).toHaveLength(1);
});

test("the importers of a package that grew are the new ones, then the changed ones", () => {
  const row = (name, files, packages = []) => ({
    name,
    files: Object.entries(files).map(([file, hash]) => ({ file, hash })),
    packages,
  });
  const before = [row("ms", { "same.ts": "1", "edited.ts": "1" })];
  const after = [
    row("ms", { "same.ts": "1", "edited.ts": "2" }, ["debug"]),
    row("debug", {}, ["express", "ms"]),
    row("express", { "server.ts": "1" }),
  ];
  expect(importersOf("ms", before, after)).toEqual([{ file: "server.ts", through: "express" }, { file: "edited.ts" }]);
  expect(importersOf("ms@2.1.3", before, before)).toEqual([{ file: "same.ts" }, { file: "edited.ts" }]);
  expect(importersOf("other", before, after)).toEqual([]);
});
