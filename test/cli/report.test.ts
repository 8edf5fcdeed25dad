import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { scratch } from "../support/bun.js";
import { bench } from "../support/cli.js";
import { historyFolder } from "../support/history.js";

function intoRunFolder(folder, day) {
  mkdirSync(join(folder, "a run"));
  renameSync(join(folder, `${day}.json`), join(folder, "a run", "result.json"));
  return join(folder, "a run");
}

test("a folder gives its steps, the files it skipped and the newest run", async () => {
  const folder = historyFolder(3, { step: { at: 2, factor: 1.1, metrics: ["size.total"], version: "<b>2" } });
  intoRunFolder(folder, "2026-01-01");
  writeFileSync(join(folder, "cut.json"), "{");
  const out = scratch("out");
  const { exitCode, stdout } = await bench(["report", folder, "--out", out, "--format", "markdown"]);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/3 runs.*cut\.json.*1\.4\.1 → .*size\.total.*\+10\.0% worse.*Newest run.*wall\.warm/s);
  expect(readFileSync(join(out, "index.html"), "utf8")).toMatch(/1\.4\.1 → &lt;b&gt;2.*data-chart/s);
});

test("several results give the history as JSON", async () => {
  const { stdout } = await bench(["report", historyFolder(2), "routes-100", "--format", "json"]);
  expect(JSON.parse(stdout).runs).toHaveLength(3);
});

test("a run's folder gives that result, and --open hands its page to the opener", async () => {
  const run = intoRunFolder(historyFolder(1), "2026-01-01");
  const tools = scratch("tools");
  writeFileSync(join(tools, "xdg-open"), '#!/bin/sh\nprintf %s "$1" > "$0.log"\n', { mode: 0o755 });
  const { stdout } = await bench(["report", run, "--out", run, "--open", "--format", "json"], { env: { PATH: tools } });
  expect(JSON.parse(stdout)).toMatchObject(JSON.parse(readFileSync(join(run, "result.json"), "utf8")));
  const opened = () => readFileSync(join(tools, "xdg-open.log"), "utf8");
  await expect.poll(opened).toBe(pathToFileURL(join(run, "index.html")).href);
});

test("a later format is exit 2, named directly or alone in a folder, and nothing is written", async () => {
  const cwd = scratch("later");
  writeFileSync(join(cwd, "later.json"), '{"format":2}');
  for (const names of [["routes-100", "later.json"], ["."]]) {
    const outcome = await bench(["report", ...names], { cwd });
    expect(outcome).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("later.json has format 2") });
  }
  expect(existsSync(join(cwd, ".bench"))).toBe(false);
});

test("under npx the command to paste goes through npx, and a shipped baseline is called one", async () => {
  const env = { npm_lifecycle_event: "npx", npm_lifecycle_script: "'bench'" };
  const { stdout, stderr } = await bench(["report", "module-phases", "--format", "summary"], { env });
  expect(stdout).toMatch(/^ {4}npx --no bench report module-phases --format table$/m);
  expect(stderr).toContain("module-phases is a baseline that ships with coldbench");
});
