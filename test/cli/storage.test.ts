import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openReport } from "../support/browser.js";
import { writeFiles } from "../support/bun.js";
import { benchRun, rowOf } from "../support/cli.js";
import { skipBecause } from "../support/needs.js";

test("a command waits on the real mirror for its child and its input, and the page shows that", async (context) => {
  const cwd = writeFiles({ "input.txt": "x".repeat(500_000) });
  const flags = ["--storage", "2 ms, 10MB/s", "--metrics", "size.total", "--rounds", "1"];
  const { exitCode, stdout, result, out } = await benchRun(["--command", "sh -c 'cksum < input.txt; :'", ...flags], {
    cwd,
  });
  const wall = rowOf(result.measurements, { metric: "storage.wall" });
  if (/\/dev\/fuse/.test(wall.reason ?? "")) skipBecause(context, wall.reason);
  expect(exitCode, stdout).toBe(0);
  expect(stdout).toContain("real runs on a modelled device: 2ms,10MB/s");

  const [{ files, regions, packages, waitSeconds, timeline }] = result.storage;
  const bytes = rowOf(result.measurements, { metric: "storage.bytes" }).value;
  expect(wall.value).toBeGreaterThan(0.9 * (bytes / 10e6));
  expect(files.find(({ name }) => name.endsWith("input.txt")).bytes).toBe(500_000);
  expect(files.map(({ name }) => name)).toContainEqual(expect.stringMatching(/cksum$/));
  expect(timeline.start).toHaveLength(rowOf(result.measurements, { metric: "storage.reads" }).value);
  for (const rows of [files, regions, packages]) {
    expect(rows.reduce((sum, row) => sum + row.seconds, 0)).toBeCloseTo(waitSeconds, 6);
    expect(rows.reduce((sum, row) => sum + row.bytes, 0)).toBe(bytes);
  }
  expect(JSON.stringify(result.storage)).not.toContain(cwd);

  const page = await openReport(context, readFileSync(join(out, "index.html"), "utf8"));
  await page.getByText("Reads by package").first().scrollIntoViewIfNeeded();
  await page.locator("svg text", { hasText: "(system libraries and files)" }).first().waitFor();
});
