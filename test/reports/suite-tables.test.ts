import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { SUITES } from "../../harness/plan/suites/index.js";
import { renderPage } from "../../reports/html/page.js";
import { SUITE_TABLES, suiteBlocks } from "../../reports/suites/index.js";
import { toTable } from "../../reports/tables.js";
import { formatValue } from "../../reports/units.js";
import { PAGE, withCurrentTables } from "../../scripts/suite-tables.js";
import { scratch } from "../support/bun.js";
import { benchRun, rowOf } from "../support/cli.js";
import { buildResult, NEW, OLD } from "./build-result.js";

const asSuite = (result, ...suites) => ({ ...result, plan: { ...result.plan, suites } });
const terminal = (result, options = {}) => toTable(result, { color: false, ...options });

function cells(result, title, group, figure) {
  const { groups } = rowOf(suiteBlocks(result), { kind: "table", title });
  const rows = rowOf(groups, { title: group }).rows.map((row) => row.map(({ text }) => text));
  return rowOf(rows, { 0: figure }).slice(1);
}

test.each(SUITE_TABLES)("the plan of $name measures all that its table shows", ({ name, sections }) => {
  for (const { fixture, variants, groups } of sections) {
    const part = rowOf(SUITES, { name }).parts.find(({ fixtures }) => fixtures.includes(fixture));
    expect(part.variants).toEqual(expect.arrayContaining(variants.map(({ label }) => label)));
    const scenarios = part.scenarios.flatMap((name) => part.storage?.map((on) => `${name} (${on})`) ?? name);
    for (const { metric, scenario } of groups.flatMap(({ rows }) => rows)) {
      if (metric) expect(part.metrics).toContainEqual(expect.toBeOneOf([metric, metric.split(".")[0]]));
      if (scenario && scenarios.length > 0) expect(scenarios).toContain(scenario);
    }
  }
});

describe("a real result of a small fixture, under a large one's name", () => {
  let real;
  const renamed = (fixture, suite) =>
    asSuite(JSON.parse(JSON.stringify(real).replaceAll('"routes-5"', `"${fixture}"`)), suite);
  const artifact = (variant) => rowOf(real.artifacts, { variant });
  beforeAll(async () => {
    real = (await benchRun(["--fixture", "routes-5", "--metrics", "size.module-info,count"])).result;
  }, 120_000);

  test("ours stand beside the published, and a variant that did not run says so", () => {
    const result = renamed("routes-40", "module-info");
    const stored = (variant) => rowOf(real.measurements, { variant, metric: "size.module-info" }).value;
    const bytes = (value) => `${value.toLocaleString("en-US")} B`;
    expect(cells(result, "routes-40, plain", "Artifact", "Module info")).toEqual([
      ...[bytes(stored(OLD)), "n/a (1)", bytes(stored(NEW))],
      ...["212,887 B", "19,491 B"],
    ]);
    const shared = rowOf(artifact(OLD).moduleRecords.whatIf, { form: "tagged, shared table" });
    expect(cells(result, "routes-40, plain", "Format alone, re-encoded", "New form")[0]).toBe(bytes(shared.bytes));
    expect(terminal(result)).toContain("(1) This run had no variant labelled bun@1.4.0-canary.20260827.1.");
    expect(terminal(result)).toContain(`revision ${rowOf(real.engines, { id: NEW }).revision}`);
  });

  test("computed pages come from the layout, but not from a build that failed", () => {
    const result = renamed("libs-12", "bytecode-order");
    const row = () => cells(result, "libs-12", "Pages, computed from the layout", "To every depth");
    const all = (variant) => formatValue(artifact(variant).bytecode.depths.at(-1).pages * 4096, "bytes");
    expect(row()).toEqual([all(OLD), all(NEW)]);
    result.failures.push({ kind: "wrong-output", fixture: "libs-12", variant: NEW, scenario: "load", message: "" });
    expect(row()).toEqual([all(OLD), expect.stringMatching(/^n\/a \(\d\)$/)]);
  });

  test("the docs' sections are rewritten from a baseline, and only once", () => {
    const folder = scratch("baselines");
    writeFileSync(join(folder, "module-info.json"), JSON.stringify(renamed("routes-40", "module-info")));
    const page = withCurrentTables(readFileSync(PAGE, "utf8"), folder);
    expect(page).toMatch(/table: module-info -->.*--suite module-info.*Machine: .*n\/a \(1\).*end: module-info/s);
    expect(withCurrentTables(page, folder)).toBe(page);
  });
});

test(`${PAGE} shows the committed baselines (run dist/scripts/suite-tables.js)`, () => {
  const page = readFileSync(PAGE, "utf8");
  expect(page).toBe(withCurrentTables(page));
});

test(`${PAGE} keeps every published figure, and leaves the changes to bench report`, () => {
  const page = readFileSync(PAGE, "utf8").replace(/ +/g, " ");
  const rows = SUITE_TABLES.flatMap(({ sections }) =>
    sections.flatMap(({ groups }) => groups.flatMap(({ rows }) => rows)),
  );
  const published = rows.flatMap((row) => (row.published ? [row.published] : []));
  expect(published).not.toEqual([]);
  for (const [before, after] of published) expect(page).toContain(`| ${before} | ${after} |\n`.replace(/ +/g, " "));
  expect(page).not.toContain("changes against");
});

describe("times and hello", () => {
  const judgement = { low: 0.4, high: 0.6, confidence: 0.95 };
  const rows = [
    { metric: "wall.warm", scenario: "depth-all", values: [0.2, 0.1], judgement },
    { metric: "size.total", values: [9e7, 8e7] },
    { metric: "wall.warm", fixture: "hello", values: [0.01, 0.02] },
    { metric: "size.total", fixture: "hello", values: [7e7, "the build failed"] },
  ];
  const plain = buildResult({ fixture: "bundle-30mb", rows });
  const result = asSuite(plain, "bytecode-records");

  test("a time has its interval and verdict", () => {
    expect(cells(result, `bundle-30mb: changes against ${OLD}`, "Decoding everything", "Process time")).toEqual([
      ...["1.4.1", "-50.0%", "-60.0% to -40.0%", "better"],
    ]);
  });

  test("each variant is set against its own hello", () => {
    const overHello = (group, figure) => cells(result, "bundle-30mb", group, `${figure} over hello`).slice(0, 2);
    expect(overHello("Decoding everything", "Process time")).toEqual(["+190 ms", "+80.0 ms"]);
    expect(overHello("Artifact", "Executable")).toEqual(["+20 MB", expect.stringContaining("n/a")]);
    expect(terminal(plain)).toMatch(/Over hello\n.*wall\.warm +\+190 ms +\+80\.0 ms\n/s);
    expect(terminal(buildResult({ rows: rows.slice(0, 2) }))).not.toContain("Over hello");
  });

  test("the suite's table replaces the usual ones, except where they would be missed", async () => {
    const usual = "Scenario: depth-all";
    expect(terminal(result)).not.toContain(usual);
    expect(terminal(result, { breakdown: true })).toContain(usual);
    expect(terminal(asSuite(plain, "smoke"))).toContain(usual);
    const local = buildResult({ fixture: "bundle-30mb", variants: [OLD, "bun@./build/bun"], rows });
    expect(terminal(asSuite(local, "bytecode-records"))).toContain(usual);
    expect(await renderPage(result)).toMatch(/Published before.*Scenario: depth-all.*Over hello/s);
  });
});
