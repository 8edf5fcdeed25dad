// Whatever a result holds, its summary fits one screen.
import { execFileSync } from "node:child_process";
import { unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";
import { join } from "shlex";
import stringWidth from "string-width";
import { expect, test } from "vitest";
import { compareResults } from "../../harness/compare/compare-results.js";
import { HistoryBuilder } from "../../harness/compare/history/builder.js";
import { renderResult } from "../../reports/index.js";
import { ACTIVE } from "../../reports/inert-line.js";
import { foldCommand } from "../../reports/summary/fold-command.js";
import { comparisonSummary, historySummary } from "../../reports/summary.js";
import { buildResult, NEW, OLD } from "./build-result.js";

const PRINTABLE = ["a", "two words ", "起動の速さ", "👩‍👩‍👧", "é", "'", '"', "\\", "$(id)", "`", "#", "x".repeat(90)];
const CONTROLS = ["\n", "\r", "\t", "\u001b[2J", "\u202e", "\u0085"];
const METRICS = ["wall.warm", "rss.peak", "size.total", "size.bytecode", "cpu", "phase.link"];

function chance(seed) {
  const random = xoroshiro128plus(seed);
  random.unsafeJump();
  const pick = (items) => items[unsafeUniformIntDistribution(0, items.length - 1, random)];
  const some = (counts, make) => Array.from({ length: pick(counts) }, (_, index) => make(index));
  const text = (from = [...PRINTABLE, ...CONTROLS]) => some([1, 1, 3, 12], () => pick(from)).join("");
  return { pick, some, text };
}

function randomResult(seed, [programs, variantCount, scenarioCount]) {
  const { pick, some, text } = chance(seed);
  const [fixtures, variants, scenarios] = [programs, variantCount, scenarioCount].map((count) =>
    some([count], (index) => text() + index),
  );
  const rows = fixtures.flatMap((fixture) =>
    METRICS.flatMap((metric) =>
      scenarios.slice(0, metric.startsWith("size") ? 1 : undefined).map((scenario) => ({
        ...{ fixture, scenario, metric, rounds: 2 },
        values: variants.map(() => pick([0, 1, 1, 2, 2, 3e9, text()])),
        judgement: pick([{}, {}, { verdict: "unsure", low: 0.5, high: 2 }, { verdict: null, reason: text() }]),
      })),
    ),
  );
  const place = () => ({ fixture: pick(fixtures), variant: pick(variants), scenario: pick(scenarios) });
  const check = () => ({
    ...{ ...place(), metric: pick(METRICS), unit: "bytes", limit: "+1%", from: pick([null, text()]), reason: text() },
    ...{ outcome: pick(["held", "broken", "undecided"]), value: 2, referenceValue: 1, ratio: 2, low: 2, high: 2 },
    causes: some([0, 5], () => ({ kind: "package", name: text(), change: 1 })),
  });
  return buildResult({
    ...{ fixture: fixtures[0], variants, rows, complete: pick([true, true, false]) },
    failures: some([0, 0, 1, 40], () => ({
      ...place(),
      kind: "run-failed",
      message: some([1, 30], () => text()).join("\n"),
    })),
    warnings: some([0, 1, 30], () => text()),
    checks: some([0, 0, 2, 40], check),
    unchecked: some([0, 0, 20], () => ({ ...place(), metric: "cpu", limit: "+1%", state: "open", reason: text() })),
  });
}

function expectOneScreen(text) {
  const lines = text.slice(0, -1).split("\n");
  // Two more go to standard error.
  expect(lines.length, text).toBeLessThanOrEqual(28);
  expect(lines.filter((line) => stringWidth(line) > 100 || line.match(ACTIVE))).toEqual([]);
}

const SMALL = Array.from({ length: 24 }, (_, index) => [1 + (index % 2), 1 + (index % 3), 1 + (index % 5)]);

test.each([[200, 2, 1], [1, 40, 2], [1, 2, 40], ...SMALL].map((shape, seed) => [seed, shape]))(
  "seed %i, with programs, variants and scenarios %j",
  async (seed, shape) => {
    const { some, text } = chance(seed);
    const options = { color: false, source: ["report", ...some([1, 1, 50], () => text())] };
    const [older, result] = [randomResult(seed, shape), randomResult(seed, shape)];
    for (const row of older.measurements) if (row.value) Object.assign(row, { value: 7, samples: [7, 7] });
    const summary = await renderResult("summary", result, options);
    expectOneScreen(summary);
    if (result.failures.length > 0) {
      expect(summary).toMatch(new RegExp(`^The run (failed|did not finish): ${result.failures.length} failure`));
      expect(summary).toContain("Run failed:");
    }
    expectOneScreen(comparisonSummary(compareResults(older, result), options));
    const builder = new HistoryBuilder();
    builder.add("older", { ...older, complete: true, createdAt: "2026-01-01T00:00:00Z" });
    builder.add("newer", { ...result, complete: true });
    expectOneScreen(historySummary(builder.finish(), result, options));
  },
);

const manyPrograms = (sizeOf, rest) =>
  buildResult({
    fixture: "p0",
    rows: Array.from({ length: 200 }, (_, at) => ({
      fixture: `p${at}`,
      metric: "size.total",
      values: [100, sizeOf(at)],
    })),
    ...rest,
  });
const flatSummary = async (result) => (await renderResult("summary", result, { color: false })).replace(/\s+/g, " ");

test("of many programs, those that got worse are told, and the others counted", async () => {
  const text = await flatSummary(manyPrograms((at) => (at >= 150 ? 200 : 50)));
  const told = text.match(/raises file size/g).length;
  expect(text).toContain(`Against ${OLD} on p150, ${NEW} raises file size by 100%.`);
  expect(text).not.toContain("cuts");
  expect(text).toContain(`leaves out ${200 - told} findings (${50 - told} with something worse)`);
});

test("no figure takes the room of a failure", async () => {
  const failures = Array.from({ length: 30 }, (_, at) => ({
    ...{ kind: "build-failed", fixture: `p${at}`, variant: NEW, scenario: null, message: "It broke." },
  }));
  const text = await flatSummary(manyPrograms(() => 50, { failures }));
  expect(text).not.toContain("Against");
  expect(text).toContain(`leaves out ${30 - text.match(/Build failed:/g).length} more problems`);
});

test("a shell reads a folded command as the command", () => {
  const { some, text } = chance(1);
  const commands = Array.from({ length: 200 }, () => some([1, 2, 8], () => text(PRINTABLE)));
  const lines = commands.flatMap((words) => foldCommand(join(["printf", "%s\\n", ...words])));
  expect(lines.filter((line) => stringWidth(line) > 100)).toEqual([]);
  const printed = execFileSync("sh", { input: lines.join("\n"), encoding: "utf8" });
  expect(printed.slice(0, -1).split("\n")).toEqual(commands.flat());
  expect(foldCommand("cat 'a\u001bb'")).toBeUndefined();
  expect(foldCommand("echo 'a\nb' \\\\\nc")).toEqual(["    echo 'a", "b' \\\\", "    c"]);
});
