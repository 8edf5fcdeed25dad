// What a summary says. test/golden has it whole for the stored results.
import { expect, test } from "vitest";
import { compareResults } from "../../harness/compare/compare-results.js";
import { HistoryBuilder } from "../../harness/compare/history/builder.js";
import { renderResult } from "../../reports/index.js";
import { comparisonSummary, historySummary } from "../../reports/summary.js";
import { nightlyResults } from "../support/history.js";
import { buildResult, NEW, OLD } from "./build-result.js";
import { loadedResult, packageOf } from "./loaded-result.js";

const PLAIN = { color: false };
const flat = (text) => text.replace(/\s+/g, " ");
const told = async (result, options = {}) => flat(await renderResult("summary", result, { ...PLAIN, ...options }));
const summaryOf = (options) => told(buildResult(options));
const warm = (judgement, more) => ({ metric: "wall.warm", values: [0.04, 0.03], judgement, ...more });
const size = (...values) => ({ metric: "size.total", values });

test("gains and costs lead, then each figure with its cause, then other losses", async () => {
  const parts = [
    { metric: "size.runtime", values: [9e5, 9e5] },
    { metric: "size.bytecode", values: [1e5, 2e5] },
  ];
  const text = await summaryOf({ rows: [{ metric: "cpu", values: [1, 2] }, warm(), size(1e6, 11e5), ...parts] });
  expect(text).toContain(
    `Against ${OLD} on routes-100, ${NEW} cuts start-up time by 25.0%, but raises file size by 10.0%. ` +
      "- Start-up time falls by 25.0% (from 40.0 ms to 30.0 ms). " +
      "- File size rises by 10.0% (from 1 MB to 1.1 MB). The largest change is in bytecode (+100 kB). " +
      "- Other figures are worse: processor time.",
  );
});

test.each([
  [warm({ verdict: "unsure", low: 0.5, high: 1.1 }), "changed enough to matter (anywhere from -50.0% to +10.0%)"],
  [warm({ verdict: "same" }), "shows no change that matters in start-up time"],
  [warm({ verdict: null, reason: "too few rounds" }), "but has no verdict (too few rounds)"],
  [
    warm({}, { control: { low: 0.6, high: 1.4 } }),
    "seems to fall by 25.0% (from 40.0 ms to 30.0 ms), but that is within",
  ],
  [warm({}, { control: { ratio: 1.3, verdict: "worse" } }), "Distrust start-up time"],
])("no change is claimed without a sound verdict %#", async (row, words) => {
  const text = await summaryOf({ rows: [row] });
  expect(text).toContain(words);
  expect(text).not.toMatch(/cuts|falls/);
});

test("a gain names its scenarios unless it holds in all, and what is not known stays in the lead", async () => {
  const rows = [0.9, 0.5, 1].map((value, index) => warm({}, { scenario: `s${index}`, values: [1, value] }));
  const memory = { metric: "rss.peak", scenario: "s0", values: [1e7, 2e7], judgement: { verdict: "unsure" } };
  expect(await summaryOf({ rows: [...rows, memory] })).toContain(
    'cuts start-up time by up to 50.0% (in "s0" and "s1"). Whether peak memory changed enough to matter is not known.',
  );
});

test("one variant gets its costs, and a missing figure its reason", async () => {
  const rows = [warm(), size(5e6), { metric: "rss.peak", values: ["this system does not tell"] }];
  const text = await summaryOf({ variants: [OLD], rows });
  expect(text).toContain(`For routes-100 on ${OLD}, start-up time is 40.0 ms and file size is 5 MB.`);
  expect(text).toContain(`Peak memory could not be measured for ${OLD}: this system does not tell.`);
  expect(await summaryOf({ rows: [warm({}, { values: [1, "failed"] })] })).toContain(
    `There are no figures for routes-100 on ${NEW}.`,
  );
  expect(await summaryOf({})).toMatch(/^Nothing was measured\./);
});

test("the package that is loaded in addition is named", async () => {
  const own = packageOf("tool", "1.0.0", 1000, 2000);
  const text = await told(loadedResult({ base: [own], head: [own, packageOf("lodash", "4.0.0", 500_000)] }));
  expect(text).toContain("It loads 500 kB more. The largest change is in lodash/0.js (+500 kB).");
});

test("a gate's verdict, its causes and what it did not check come before any figure", async () => {
  const place = { fixture: "routes-100", variant: NEW, scenario: null };
  const broken = {
    ...{ ...place, metric: "size.total", unit: "bytes", limit: "+1%", from: OLD, outcome: "broken" },
    ...{ value: 2e6, referenceValue: 1e6, ratio: 2, low: 2, high: 2 },
    causes: [{ kind: "package", name: "lodash", change: 1e6, importers: [{ file: "cli.ts" }] }],
  };
  const unchecked = [{ ...place, metric: "rss.peak", limit: "+3%", state: "dropped", reason: "--metrics left it out" }];
  const result = buildResult({ rows: [size(1e6, 2e6), warm()], checks: [broken], unchecked, warnings: ["busy"] });
  const text = await renderResult("summary", result, { ...PLAIN, source: ["report", "my run"] });
  await expect(text).toMatchFileSnapshot("../golden/broken-gate/summary.txt");
});

test("two runs, a run against its baseline, and a history", async () => {
  const step = { at: 3, version: "1.4.2", metrics: ["size.total"], factor: 1.2 };
  const results = [...nightlyResults(6, { step })];
  const comparison = compareResults(results[0], results[5]);
  expect(flat(comparisonSummary(comparison, PLAIN))).toMatch(
    /^Against the older run, bun@1.4.1 \(routes-100\) .*raises .*file size by 20.0%.*\(from 85.5 MB to 103 MB\)/,
  );
  expect(await told(results[5], { againstBaseline: comparison })).toMatch(/^Against the baseline, bun@1.4.1/);

  const builder = new HistoryBuilder();
  for (const result of results) builder.add(result.createdAt, result);
  const text = flat(historySummary(builder.finish(), results[5], PLAIN));
  expect(text).toContain(
    "Between 2026-01-03 03:00 and 2026-01-04 03:00, for bun@1.4.1 (routes-100), file size rose by 20.0% " +
      "(from 85.5 MB to 103 MB). - The engine was 1.4.1 before, and then 1.4.2.",
  );
});

test("a part that grew is told where the whole was not measured", async () => {
  const text = await summaryOf({ rows: [warm(), { metric: "size.payload", values: [1e5, 4e5] }] });
  expect(text).toContain("are worse: the size of the program's part of the file");
});

test("a baseline's own flaws are told", async () => {
  const result = buildResult({ rows: [size(1e6, 2e6)] });
  const againstBaseline = compareResults({ ...result, complete: false }, result);
  expect(await told(result, { againstBaseline })).toContain("The baseline was stopped before its end");
});

test("a gate names only a few of the figures that are worse without a budget", async () => {
  const rows = ["cpu", "rss.file", "rss.anonymous", "rss.tree", "wall.cold"].map((metric) => ({
    metric,
    values: [1, 2],
  }));
  const held = {
    fixture: "routes-100",
    variant: NEW,
    scenario: null,
    metric: "size.total",
    unit: "bytes",
    limit: "+1%",
  };
  const checks = [
    { ...held, from: OLD, outcome: "held", value: 1, referenceValue: 1, ratio: 1, low: 1, high: 1, causes: [] },
  ];
  expect(await summaryOf({ rows: [...rows, size(1, 1)], checks })).toMatch(
    /without a budget - cold start-up time \(wall.cold\), [^,]*, [^,]* and 2 more /,
  );
});

test("a default budget is called one, and a time that was paired says so", async () => {
  const check = {
    ...{ fixture: "routes-100", variant: NEW, scenario: "startup", metric: "wall.warm", unit: "s", from: OLD },
    ...{ limit: "+5%, and at least 2 ms", isDefault: true, outcome: "broken", causes: [] },
    ...{ value: 0.116, referenceValue: 0.043, ratio: 3.12, low: 2.9, high: 3.3 },
  };
  expect(await summaryOf({ rows: [warm()], checks: [check] })).toContain(
    'Start-up time (wall.warm) in "startup" rose by 212% (run for run; the median went from 43.0 ms to 116 ms). ' +
      "The default budget is +5% or 2 ms, whichever is more.",
  );
});

test("that a scenario fails comes before its figures, and once", async () => {
  const warnings = [`${OLD} (tool): the scenario "default" fails, so its figures are those of a failed run.\nUsage`];
  const text = await summaryOf({ rows: [warm()], warnings });
  expect(text).toMatch(/^Warning: .* a failed run\. Usage Against /);
  expect(text.match(/failed run/g)).toHaveLength(1);
});

test("the command to paste starts coldbench as the reader did", async () => {
  const text = await told(buildResult({ rows: [warm()] }), { source: ["report", "out"], launcher: "npx --no bench" });
  expect(text).toContain("run: npx --no bench report out --format table");
});
