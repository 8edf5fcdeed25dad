import { expect, test } from "vitest";
import { benchRun, rowOf } from "../support/cli.js";

test("touched machine code rises with the work, and erasing types changes the code", { timeout: 120_000 }, async () => {
  const [typed, erased] = ["bun@1.5.0:aot", "bun@1.5.0:aot,erase-types"];
  const scenarios = ["startup", "quarter", "all"];
  const { exitCode, stderr, result } = await benchRun([
    ...["--fixture", "typed-app", "--variant", typed, "--variant", erased, "--rounds", "1"],
    ...["--metrics", "size.machine-code,touched.machine-code,cache.hits"],
    ...scenarios.flatMap((name) => ["--scenario", name]),
  ]);
  expect(exitCode, stderr).toBe(0);
  const row = (metric, scenario, variant = typed) => rowOf(result.measurements, { variant, metric, scenario });
  const [startup, quarter, all] = scenarios.map((name) => row("touched.machine-code", name).value);
  expect(startup).toBeGreaterThan(0);
  expect(quarter).toBeGreaterThan(startup);
  expect(all).toBeGreaterThan(quarter);
  expect(all).toBeLessThanOrEqual(row("size.machine-code", null).value);
  expect(row("size.machine-code", null, erased).value).not.toBe(row("size.machine-code", null).value);
  expect(row("cache.hits", "all")).toMatchObject({ value: null, reason: expect.stringMatching(/ahead-of-time/) });
});
