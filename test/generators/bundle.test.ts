import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { bundleFamily, bundleParameters } from "../../generators/bundle/family.js";
import { bundleSource } from "../../generators/bundle/source.js";
import { CLOCK_LINE, FixtureLimitError } from "../../generators/fixture.js";
import { inspectExecutable } from "../../harness/index.js";
import { profileSource } from "../../scripts/calibration/source-profile.js";
import { compile, QUIET, scratch } from "../support/bun.js";

const textOf = (parameters) => Buffer.concat([...bundleSource(parameters)]).toString("latin1");
const total = (counts) => counts.reduce((sum, count) => sum + count, 0);

test.each([
  [1, 4000, 485],
  [12, 48_000, 5823],
  [21, 91_500, 32_912],
  [30, 135_000, 60_000],
  [100, 450_000, 200_000],
])("bundle-%imb is planned with %i functions, %i at the top level", (megabytes, functions, topLevelFunctions) => {
  expect(bundleParameters(megabytes)).toMatchObject({ functions, topLevelFunctions });
});

test("names resolve in any letter case, and sizes beyond the limits are refused", () => {
  expect(bundleFamily.resolve("Bundle-12MB").name).toBe("bundle-12mb");
  expect(bundleFamily.resolve("routes-12")).toBeUndefined();
  for (const name of ["bundle-0mb", "bundle-101mb", "bundle-1.5mb"]) {
    expect(() => bundleFamily.resolve(name)).toThrow(FixtureLimitError);
  }
});

test.each([1, 2, 3])("seed %i gives a valid ASCII module of the planned size and functions", (seed) => {
  const text = textOf({ seed, bytes: 1e6, functions: 4500, topLevelFunctions: 2000 });
  expect(text).toMatch(/^[ -~]+\n$/);
  expect(Math.abs(text.length / 1e6 - 1)).toBeLessThan(0.02);
  const { functionsByDepth } = profileSource(text, "esm");
  expect([functionsByDepth[0], total(functionsByDepth)]).toEqual([2000, 4500]);
});

test("the seed alone decides the bytes, which come in pieces", () => {
  const hash = (seed) =>
    createHash("sha256")
      .update(textOf({ ...bundleParameters(1), seed }))
      .digest("hex");
  expect(hash(1)).toBe(hash(1));
  expect(hash(2)).not.toBe(hash(1));
  expect([...bundleSource(bundleParameters(3))].length).toBeGreaterThan(2);
});

describe("bundle-1mb", () => {
  const fixture = bundleFamily.resolve("bundle-1mb");
  const underNode = (args) => execa(process.execPath, [fixture.entry, ...args], { cwd: folder, reject: false });
  let folder = "";
  let levels = [];
  let expected = [];

  beforeAll(async () => {
    folder = scratch("bundle");
    await fixture.write(folder);
    levels = profileSource(readFileSync(join(folder, fixture.entry), "utf8"), "esm").functionsByDepth;
    expected = await Promise.all(fixture.scenarios.map(({ args }) => underNode(args)));
  });

  test("each scenario calls every function down to its depth, and keeps its clock out of the output", () => {
    const calls = [0, levels[0], levels[0] + levels[1], 4000];
    for (const [at, { name, hasClock }] of fixture.scenarios.entries()) {
      expect(expected[at].stdout).toMatch(new RegExp(`^${name} ${calls[at]} [0-9a-f]{8}$`));
      expect(expected[at].stderr).toMatch(hasClock ? new RegExp(`^${CLOCK_LINE}\\d+\\.\\d+$`) : /^$/);
    }
    expect(new Set(expected.map(({ stdout }) => stdout.slice(-8))).size).toBe(4);
  });

  test("an unknown scenario names the known ones", async () => {
    expect(await underNode(["depth-9"])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("depth-all") });
  });

  test.each([
    ["1.4.0", []],
    ["1.4.1", []],
    ["1.4.1", ["--minify"]],
  ])("Bun %s %j keeps every function at its depth, and prints the same", async (version, flags) => {
    const args = ["--bytecode", "--splitting", "--format=esm", ...flags, fixture.entry];
    const executable = await compile(version, folder, args);
    const { bytecode } = inspectExecutable(readFileSync(executable));
    expect(bytecode.depths.map(({ blocks }) => blocks)).toEqual([1, ...levels]);
    for (const [at, scenario] of fixture.scenarios.entries()) {
      expect((await execa(executable, scenario.args, { env: QUIET })).stdout).toBe(expected[at].stdout);
    }
  });
});
