import { Command } from "commander";
import { split } from "shlex";
import { expect, test } from "vitest";
import { withProfileFlags } from "../../harness/cli/run-flags.js";
import { planOf } from "../../harness/plan/options.js";
import { renderResult } from "../../reports/index.js";
import { profileBlocks } from "../../reports/profile/blocks.js";
import { profileCommand } from "../../reports/repeat-command.js";
import { renderTerminal } from "../../reports/terminal.js";
import { buildProfile, buildProfiles, OWN, TOOL } from "./build-profile.js";
import { buildResult, NEW, OLD } from "./build-result.js";

const screenOf = (answer, options = {}) =>
  renderTerminal(profileBlocks(answer, { by: "package", ...options }), { color: false });
const unwrapped = (screen) => screen.replace(/\s+/g, " ");
const textOf = (fields, options = {}) => unwrapped(screenOf(buildProfiles([buildProfile(TOOL, fields)]), options));

const AJV = {
  ...{ package: "ajv", imports: [{ file: "lib/cli.js", line: 12 }], neededBy: [] },
  ...{ saving: 0.061, low: 0.058, high: 0.066 },
};
const SMALL = {
  ...{ package: "small-1", imports: [3, 9].map((line) => ({ file: "a.js", line })), neededBy: ["lint", "fix"] },
  ...{ saving: 0.002, low: 0.0011, high: 0.003, isCalled: true },
  alsoImportedAt: [{ package: "ajv", file: "node_modules/ajv/index.js", line: 1 }],
};
const SAVINGS = { deferrals: [AJV, SMALL], together: { saving: 0.062, low: 0.059, high: 0.067 } };

test.each([
  ["plain", {}],
  ["savings", SAVINGS],
])("one profile fits one screen: %s", async (name, fields) => {
  const screen = screenOf(buildProfiles([buildProfile(TOOL, fields)]));
  expect(screen.split("\n").length).toBeLessThanOrEqual(30);
  await expect(screen).toMatchFileSnapshot(`../golden/profile/${name}.txt`);
});

test.each(["package", "module", "function"])("the rows by %s sum to the total, however few are shown", (by) => {
  const table = profileBlocks(buildProfiles([buildProfile(TOOL)]), { by, top: 1 }).find(({ kind }) => kind === "table");
  const rows = table.groups[0].rows.map(([name, own]) => [name.text, Number(own.text)]);
  expect(rows.slice(1).map(([name]) => name)).toEqual([
    expect.stringMatching(`^\\(\\d+ more ${by}s\\)$`),
    ...["(the engine's own start)", "(not placed)", "Sum"],
  ]);
  expect([rows.slice(0, -1).reduce((sum, [, own]) => sum + own, 0), rows.at(-1)[1]]).toEqual([172, 172]);
});

test("Markdown has no stray backticks round a package's name", () => {
  const blocks = profileBlocks(buildProfiles([buildProfile(TOOL)]), { by: "package", format: "markdown" });
  expect(JSON.stringify(blocks)).toContain("the most goes to ajv (64 ms");
});

test("a long name keeps its row on one line, and is whole in Markdown", () => {
  const name = `@scope/${"long-".repeat(10)}name`;
  const answer = buildProfiles([buildProfile([TOOL[0], [`${name}/index.js`, name, "bin/tool.js", 9]])]);
  expect(screenOf(answer)).toMatch(/^@scope\/\S+…\S+-name +9\.0 .* tool\.js\n\(the program/m);
  expect(JSON.stringify(profileBlocks(answer, { by: "package", format: "markdown" }))).toContain(`"${name}"`);
});

test("a profiler that slows the program by more than 1.3 times is told", () => {
  expect(textOf({ plain: 0.1, profiled: 0.129 })).not.toContain("times as long");
  expect(textOf({ plain: 0.1, profiled: 0.1301 })).toContain("took 1.31 times as long as a plain one");
});

test("a saving is stated only where its interval is above zero, and never as a sum", () => {
  const text = textOf(SAVINGS);
  expect(text).toContain(
    "`ajv` is not needed for this output. It is imported at lib/cli.js:12. Deferring it saves 61 ms (58 to 66).",
  );
  expect(text).toContain("Deferring both together saves 62 ms (59 to 67). Savings overlap");
  const unsure = textOf({ deferrals: [{ ...AJV, saving: 0.002, low: -0.001, high: 0.005 }] });
  expect(unsure).toContain("showed no clear saving (-1.0 to 5.0 ms)");
  expect(unsure).not.toContain("saves");
});

test("savings that were not tried do not read as none found", () => {
  expect(textOf({})).toContain("Add --savings");
  expect(textOf({}, { savings: true })).not.toMatch(/--savings|No single import/);
  const packages = buildProfile(TOOL).packages.map((row) => ({ ...row, needed: true }));
  expect(textOf({ packages }, { savings: true })).toContain("No single import was found");
});

function differenceText(total) {
  const packages = [
    { name: OWN, before: 0.05, after: 0.12, change: 0.07, low: -0.01, high: 0.09 },
    { name: "ajv", before: null, after: 0.064, change: 0.064, low: 0.06, high: 0.07 },
  ];
  const difference = { fixture: "tool", variant: "head", scenario: "help", reference: "base", packages };
  const differences = [{ ...difference, before: 0.1, after: 0.2, ...total }];
  return unwrapped(screenOf(buildProfiles([buildProfile(TOOL)], { differences })));
}

test("a difference comes first, and claims only what its interval shows", () => {
  const slower = differenceText({ change: 0.1, low: 0.09, high: 0.12 });
  expect(slower).toMatch(/^head \(tool, help\) takes 100 ms \(90 to 120\) more than base\. /);
  expect(slower).toContain("The largest clear change is in `ajv` (64 ms more).");
  expect(slower).toContain("-10.0 to +90.0 unsure ajv none 64.0 +64.0 +60.0 to +70.0 slower");
  expect(differenceText({ change: -0.1, low: -0.12, high: -0.09 })).toContain("100 ms (90 to 120) less than base");
  expect(differenceText({ change: 0.1, low: -0.01, high: 0.12 })).toMatch(/^No difference .* from -10.0 to \+120.0 ms/);
  expect(differenceText({ change: 0.1, low: null, high: null })).toMatch(/^No difference .* too few runs/);
});

test("failures, unavailable cases and warnings are told without any profile", () => {
  const place = { fixture: "tool", variant: "deno@2", scenario: "help" };
  const answer = buildProfiles([], {
    failures: [{ ...place, kind: "run-failed", message: "It exited with 1." }],
    unavailable: [{ ...place, reason: "It has no profiler." }],
    warnings: ["busy"],
  });
  expect(unwrapped(screenOf(answer))).toBe(
    "Run failed: deno@2 (tool, help) It exited with 1. No profile of deno@2 (tool, help): It has no profiler. Warning: busy ",
  );
});

const FLAGS = {
  ...{ entry: ["my tool.js"], scenario: ["help=--help"], variant: ["node@24"], against: "main", build: "npm run b" },
  ...{ config: "b.json", package: ["p"], bin: "p", installScripts: true, command: ["a b"], name: ["n"], expect: "x" },
  ...{ ready: "up", stdin: "in.txt", state: ["primed"], timeout: 7, secret: ["KEY"], fixture: ["hello"] },
};

test("the command that a gate points to is one that bench profile takes, with the same programs", () => {
  const plan = planOf({ ...FLAGS, budget: ["wall.warm=+5%"], strict: true, metrics: ["wall"], rounds: 50 });
  const [bench, profile, ...words] = split(profileCommand(plan, []));
  const taken = withProfileFlags(new Command().exitOverride()).parse(words, { from: "user" }).opts();
  expect([bench, profile, taken]).toEqual(["bench", "profile", { ...FLAGS, by: "package", format: "table" }]);
  expect(profileCommand(planOf({ suite: ["aot"] }), [{ fixture: "hello", variant: "bun" }])).toBe(
    "bench profile --fixture hello --variant bun",
  );
});

test.each(["table", "comment"])("only a gate that fails on time points to bench profile: %s", async (format) => {
  const textWith = (metric, outcome) => {
    const place = { fixture: "routes-100", variant: NEW, scenario: "startup", metric, outcome, from: OLD };
    const figures = { unit: "s", limit: "+5%", value: 2, referenceValue: 1, ratio: 2, low: 2, high: 2, causes: [] };
    const result = buildResult({
      rows: [{ metric: "size.total", values: [1, 1] }],
      checks: [{ ...place, ...figures }],
    });
    return renderResult(format, { ...result, plan: planOf({ entry: ["a.js"], against: "main" }) }, { color: false });
  };
  for (const metric of ["wall.warm", "wall.cold", "cpu", "instructions"]) {
    const text = await textWith(metric, "broken");
    expect(text).toContain("bench profile --entry a.js --against main\n");
    expect(text.indexOf("To see which packages")).toBeGreaterThan(text.indexOf(`${metric} went from`));
  }
  expect(await textWith("wall.warm", "held")).not.toContain("bench profile");
  expect(await textWith("rss.peak", "broken")).not.toContain("bench profile");
});

test("a saving is a share of its own rounds, and a machine that slowed down meanwhile is named", () => {
  const deferral = { package: "ajv", imports: [], neededBy: [], saving: 0.215, low: 0.192, high: 0.242 };
  const textWith = (from) =>
    screenOf(buildProfiles([buildProfile(TOOL, { plain: 0.21, deferrals: [{ ...deferral, from }] })])).replace(
      /\s+/g,
      " ",
    );
  expect(textWith(0.33)).toMatch(/unchanged program took 330 ms and not 210 ms.* saves 215 ms \(192 to 242\), or 65%/);
  expect(textWith(0.23)).not.toContain("unchanged program");
});
