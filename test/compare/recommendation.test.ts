import { expect, test } from "vitest";
import { exitCodeOf } from "../../harness/compare/exit-code.js";
import { recommendationsOf } from "../../harness/compare/recommendation/index.js";
import { recommend } from "../../harness/index.js";
import { withSweepChoice } from "../../harness/plan/sweep-choice.js";
import { serializeResult } from "../../harness/store/save-result.js";
import { renderResult } from "../../reports/index.js";
import { recommendationBlocks } from "../../reports/recommendation.js";
import { renderTerminal } from "../../reports/terminal.js";
import { erratic, sweptResult } from "../support/swept.js";

const choiceOf = (...given) => recommendationsOf(sweptResult(...given))[0];
const textOf = (result) => renderTerminal(recommendationBlocks(result), { color: false }).replace(/\s+/g, " ");

const USUAL = {
  bun: { size: 49, time: 59, memory: 40 },
  "bun:no-bytecode": { size: 40, time: 100, memory: 40 },
  "bun:minify": { size: 52, time: 80, memory: 20 },
  "bun:cjs": { size: 55, time: 90, memory: 45 },
};

test("the fastest build wins, with its cost against plain, and the best for size and for memory are named", () => {
  const text = textOf(sweptResult(USUAL));
  expect(text).toContain(
    "Ship cli.js as bun. It starts 41% sooner than plain (bun:no-bytecode), for 9 MB more to download.",
  );
  expect(text).toContain("If size matters most (--prefer size), bun:no-bytecode starts 69% later, for 9 MB less");
  expect(text).toContain(
    "If memory matters most (--prefer memory), bun:minify starts 36% later, for 3 MB more to download and 20 MB less memory.",
  );
  expect(text).not.toContain("bun:cjs");
  expect(choiceOf(USUAL, { plan: { prefer: "size" } }).variant).toBe("bun:no-bytecode");
  expect(choiceOf(USUAL, { plan: { prefer: "memory" } }).variant).toBe("bun:minify");
});

test("a tie in time goes to the smallest, and a trivial difference in size to the simplest", () => {
  const modes = { "bun:minify,trim": { size: 39.9, time: 50 }, bun: { size: 40, time: 50.5 } };
  expect(choiceOf(modes)).toMatchObject({ variant: "bun", ties: ["bun:minify,trim"], unsure: [], alternatives: [] });
  expect(choiceOf({ ...modes, "bun:trim": { size: 30, time: 51 } }).variant).toBe("bun:trim");
});

test("a smaller build that ties with the winner is said to have lost to a third", () => {
  const result = sweptResult({
    bun: { size: 80, time: 50 },
    "bun:trim": { size: 40, time: 51.2 },
    "bun:aot,trim": { size: 8, time: 52.5 },
  });
  expect(textOf(result)).toContain(
    "as bun:trim. It starts as quickly as plain (bun), and needs 40 MB less to download.",
  );
  expect(textOf(result)).toContain("32 MB less to download. It lost because it starts 5% later than bun.");
  expect(textOf(sweptResult(USUAL))).not.toContain("It lost");
});

test("a warning about the recommended build is passed on once, unless the sweep itself settles it", async () => {
  const texts = ["It loads a.node from outside.", "The executable does not show whether trim took effect: why."];
  const result = sweptResult(USUAL, { warnings: texts.map((text) => `bun (cli.js): ${text}`) });
  const summary = await renderResult("summary", result, { color: false });
  expect(summary.match(/.*a\.node.*/g)).toEqual(["Before you ship it: It loads a.node from outside."]);
  expect(summary).not.toContain("took effect");
  expect(await renderResult("table", result, { color: false })).toContain("took effect");
});

test("modes with the same bytes are one build, unless they run in another way", () => {
  const same = { size: 40, time: 50, sha256: "same" };
  const labels = ["bun:cjs", "bun", "bun:no-splitting", "A=b:c bun", "A=b:d bun", "bun:no-borrowed-bytecode"];
  const { builds } = choiceOf(Object.fromEntries(labels.map((label) => [label, same])));
  expect(builds.map(({ variant, sameAs }) => [variant, ...sameAs])).toEqual([
    ["bun", "bun:cjs", "bun:no-splitting"],
    ...labels.slice(3).map((label) => [label]),
  ]);
});

test("where scenarios disagree, the build that loses least wins, and the other's scenario is named", () => {
  const result = sweptResult({
    bun: { size: 30, time: { help: 45, lint: 300 } },
    "bun:order": { size: 50, time: { help: 50, lint: 100 } },
  });
  expect(textOf(result)).toContain(
    'as bun:order. It starts 67% sooner than plain (bun) in "lint" but 11% later in "help"',
  );
  expect(textOf(result)).toContain('If "help" matters most, bun starts 10% sooner in "help" but 200% later in "lint"');
});

test("a lead that was not shown decides nothing, and is not called one", () => {
  const noisy = textOf(sweptResult({ bun: { size: 50, time: 50 }, "bun:trim": { size: 40, time: erratic(47) } }));
  expect(noisy).toContain(
    "as bun:trim. It needs 10 MB less to download than plain (bun), and was not shown to start sooner or later.",
  );
  expect(noisy).toContain("These rounds cannot tell it from bun in start-up time");
  const few = { bun: { size: 50, time: [10, 10] }, "bun:trim": { size: 40, time: [90, 90] } };
  expect(textOf(sweptResult(few, { plan: { rounds: 2 } }))).toMatch(/as bun:trim\..*too few rounds/);
});

test("a mode that failed, is for another platform, lacks a time or has no command cannot win", () => {
  const best = { size: 1, time: 1 };
  const modes = {
    bun: { size: 50, time: 50 },
    "bun:cjs": best,
    "bun:target=darwin-arm64": { ...best, target: "darwin-arm64" },
    "bun:trim": { size: 1 },
    "node:sea": { ...best, buildCommands: [["bun", "build", "--format=esm", "./cli.js", "--outfile=bundle.cjs"]] },
  };
  const failures = [{ kind: "rejected-cache", fixture: "cli.js", variant: "bun:cjs", scenario: "help", message: "" }];
  const text = textOf(sweptResult(modes, { failures }));
  expect(text).toContain("Ship cli.js as bun.");
  expect(text).toMatch(/node:sea \(it works only once.*bun:cjs \(its cache was rejected\), and 1 more/);
});

test("without times the choice goes by size, and says so", () => {
  expect(textOf(sweptResult({ bun: { size: 50 }, "bun:trim": { size: 40 } }))).toMatch(
    /as bun:trim\. .*was not timed.*no figure for start-up time/,
  );
});

test("a build that needs an installed engine says so", () => {
  const regions = [{ name: "payload.source", bytes: 2000 }];
  const text = textOf(sweptResult({ node: { size: 35, time: 40, regions }, bun: { size: 40, time: 50 } }));
  expect(text).toContain("There is nothing to build. It needs Node 1.4.1 installed, and runs like this: node ./cli.js");
  expect(text).toContain("Sizes include the engine. With node, users who have it installed need only your 2 kB");
});

test("a budget rules builds out with the reason, a later one replaces it, and the exit code stays", () => {
  const held = withSweepChoice(sweptResult(USUAL), { budget: ["size.compressed=45MB"] });
  expect(textOf(held)).toMatch(
    /as bun:no-bytecode\..*bun \(size.compressed is 49 MB, over its budget of 45MB\), and 2 more/,
  );
  expect(exitCodeOf(held)).toBe(0);
  expect(textOf(withSweepChoice(held, { budget: ["wall.warm=70ms"] }))).toContain(
    "No build of cli.js is within its budgets",
  );
  expect(textOf(withSweepChoice(held, { budget: ["size.compressed=50MB"] }))).toContain("Ship cli.js as bun.");
  expect(() => withSweepChoice(held, { budget: ["wall.cold=1s"] })).toThrow("did not measure wall.cold");
  expect(() => withSweepChoice(sweptResult(USUAL, { plan: { sweep: false } }), { prefer: "size" })).toThrow("--sweep");
});

test("a budget that could not be checked is not passed over", () => {
  const limit = { kind: "absolute", text: "1s", most: 1 };
  const sweepBudgets = [{ fixture: "cli.js", variant: "bun", scenario: "help", metric: "wall.cold", limit }];
  expect(textOf(sweptResult(USUAL, { sweepBudgets }))).toContain(
    "not shown to keep the budget wall.cold 1s: it was not measured",
  );
});

test("the library and JSON give the choice and its command", async () => {
  const result = sweptResult(USUAL);
  const command = [
    "npm install --prefix .bench/bun --ignore-scripts bun@npm:@oven/bun-linux-x64@1.4.1",
    ".bench/bun/node_modules/bun/bin/bun build --compile ./cli.js --outfile=app",
  ].join("\n");
  const { recommendations } = JSON.parse(await renderResult("json", result, { color: false }));
  expect(recommendations).toMatchObject([{ variant: "bun", instructions: { command, engine: "Bun 1.4.1" } }]);
  expect(await recommend(result, { prefer: "memory", budget: "size.compressed=50MB" })).toMatchObject([
    { variant: "bun" },
  ]);
  await expect(recommend(result, { prefer: "speed" })).rejects.toThrow("time, size, memory");
});

test("a result whose sweep budgets are undefined is saved as valid JSON", () => {
  expect(JSON.parse(serializeResult({ ...sweptResult(USUAL), sweepBudgets: undefined }))).not.toHaveProperty(
    "sweepBudgets",
  );
});

test("the table has the recommendation only where a flag asks about it", async () => {
  const tableOf = (choice) => renderResult("table", withSweepChoice(sweptResult(USUAL), choice), { color: false });
  expect(await tableOf({})).not.toContain("Ship cli.js");
  expect(await tableOf({ budget: ["size.compressed=45MB"] })).toContain("Ship cli.js as bun:no-bytecode.");
});

const summaryOf = async (result) => (await renderResult("summary", result, { color: false })).replace(/\s+/g, " ");

test("builds that break a gate share a line, and leave room for the one to ship", async () => {
  const large = Array.from({ length: 9 }, (_, index) => `bun:bytecode-depth=${index}`);
  const checks = large.map((variant) => ({
    ...{ fixture: "cli.js", variant, scenario: null, metric: "size.compressed", unit: "bytes", limit: "60MB" },
    ...{
      from: null,
      outcome: "broken",
      value: 7e7,
      referenceValue: null,
      ratio: null,
      low: null,
      high: null,
      causes: [],
    },
  }));
  const modes = { ...USUAL, ...Object.fromEntries(large.map((variant) => [variant, { size: 70, time: 9 }])) };
  expect(await summaryOf(sweptResult(modes, { checks }))).toMatch(
    /^Gate failed: 9 broken budgets\. 9 builds broke a budget: .* and 6 more\. Ship cli.js as bun\. /,
  );
});

test("a budget that the winner may break shows in a comment too, with the figure", async () => {
  const result = sweptResult({ bun: { size: 40, time: [43, 43, 43] } }, { plan: { rounds: 3 } });
  const comment = await renderResult("comment", withSweepChoice(result, { budget: ["wall.warm=1ms"] }), {});
  expect(comment.split("<details>")[0]).toMatch(/not shown to keep the budget wall.warm 1ms: .* was 43.0 ms/);
});

test("a limit on growth names the build that it counts from", () => {
  const cell = { fixture: "cli.js", variant: "bun:cjs", scenario: null, metric: "size.compressed", unit: "bytes" };
  const [ratio, low, high] = Array(3).fill(55 / 49);
  const comparisons = [{ ...cell, reference: "bun", ratio, low, high, difference: 6e6, verdict: "worse" }];
  expect(textOf(withSweepChoice(sweptResult(USUAL, { comparisons }), { budget: ["size.compressed=+8%"] }))).toContain(
    "Ruled out: bun:cjs (size.compressed is 55 MB, over its budget of +8% from bun)",
  );
});

test("with two programs, a failed build names its program", async () => {
  const failures = [{ fixture: "other.js", variant: "bun", scenario: null, kind: "build-failed", message: "No." }];
  const result = sweptResult(USUAL, { failures });
  result.fixtures.push({ ...result.fixtures[0], name: "other.js" });
  expect(await summaryOf(result)).toContain("1 build failed and cannot be recommended: bun (other.js).");
});

test("a single executable says which node must build it", () => {
  const sea = { size: 40, time: 50, buildCommands: [["bun", "build", "./cli.js", "--outfile=bundle.cjs"]] };
  expect(textOf(sweptResult({ "node@24:sea": sea }))).toContain("The node on your PATH becomes the executable");
});

test("a package that was swept on Bun alone is told how to compare with Node", () => {
  const asPackage = (result) => ({ ...result, fixtures: [{ ...result.fixtures[0], kind: "package" }] });
  expect(textOf(asPackage(sweptResult(USUAL)))).toContain("Only executables of Bun were tried");
  expect(textOf(asPackage(sweptResult({ ...USUAL, node: { size: 9, time: 99 } })))).not.toContain("Only executables");
});
