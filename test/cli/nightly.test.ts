import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { previousNight } from "../../scripts/nightly/history.js";
import { tonightsVersions } from "../../scripts/nightly/versions.js";
import { scratch } from "../support/bun.js";

const nightly = (cwd, args) =>
  execa(process.execPath, [resolve("dist/scripts/nightly.js"), ...args], { cwd, reject: false, all: true });

test("a canary counts only if it was made after the newest release", () => {
  const published = ["1.4.0", "1.4.0-canary.20260827.1", "1.4.1"];
  expect(tonightsVersions(published)).toEqual(["1.4.0", "1.4.1"]);
  expect(tonightsVersions(published.slice(0, 2))).toEqual(["1.4.0", "1.4.0", "1.4.0-canary.20260827.1"]);
});

test("three nights go into one history, one of them in two shards", async () => {
  const cwd = scratch("nightly");
  const history = "l'été $HOME";
  const small = "--fixture hello --fixture routes-2 --metrics size.total,wall.warm --rounds 8".split(" ");
  const night = (...args) => nightly(cwd, ["--history", history, ...args]);
  const measure = (versions, ...args) => night("--versions", versions, ...small, ...args);
  const stored = () => readdirSync(join(cwd, history)).sort();
  const read = (...path) => readFileSync(join(cwd, ...path), "utf8");

  const first = await measure("1.4.0,1.4.1");
  expect(first.exitCode, first.all).toBe(0);

  // Other tests load the machine, so a gate on times may be unable to decide.
  for (const index of [1, 2]) {
    const shard = await measure("1.4.0 1.4.1", "--shard", `${index}/2`, "--out", `shard-${index}`);
    expect([0, 4], shard.all).toContain(shard.exitCode);
  }
  expect((await night("--merge", "shard-1")).exitCode).toBe(2);
  expect(existsSync(join(cwd, ".bench/nightly/summary.md"))).toBe(false);
  expect(stored()).toHaveLength(1);
  const second = await night("--merge", "shard-1", "shard-2");
  expect([0, 4], second.all).toContain(second.exitCode);

  // The runtime grew in 1.4.3.
  writeFileSync(join(cwd, history, "9999-cut-short.json"), "{");
  const third = await measure("1.4.0,1.4.3,1.5.0");
  expect(third.exitCode, third.all).toBe(1);
  expect(third.stderr).toContain("9999-cut-short.json");

  const names = stored().slice(0, -1);
  const nights = names.map((name) => JSON.parse(read(history, name)));
  const paths = names.map((name) => join(history, name));
  expect(nights.map(({ plan }) => plan.baseline)).toEqual([null, paths[0], expect.toBeOneOf(paths.slice(0, 2))]);
  expect(nights[1].fixtures).toEqual(nights[0].fixtures);
  const sizeChecks = ({ checks }) => checks.filter((row) => row.metric === "size.total" && row.variant === "release");
  expect(nights.map((one) => sizeChecks(one).map(({ outcome }) => outcome))).toEqual([
    [],
    ["held", "held"],
    ["broken", "broken"],
  ]);
  expect(nights[2].checks.filter(({ variant, outcome }) => variant === "canary" && outcome !== "held")).toEqual([]);
  expect(read(".bench/nightly/summary.md").trim()).toBe(third.stdout.trim());
  expect(read(".bench/nightly/trends/index.html")).toContain("routes-2");
});

test("the baseline is the newest night without failures, or else the newest", async () => {
  const history = scratch("history");
  const sound = { ...JSON.parse(readFileSync("baselines/routes-100.json", "utf8")), controls: [] };
  const failures = [{ kind: "download-failed", fixture: "hello", variant: "canary", scenario: null, message: "no" }];
  writeFileSync(join(history, "2026-01-03.json"), JSON.stringify({ ...sound, failures }));
  expect(await previousNight(history)).toBe(join(history, "2026-01-03.json"));
  for (const day of ["01", "02"]) writeFileSync(join(history, `2026-01-${day}.json`), JSON.stringify(sound));
  expect(await previousNight(history)).toBe(join(history, "2026-01-02.json"));
});

test.each([
  [["--versions", "latest,canary"], "Give exact versions"],
  [["--merge", "a", "--shard", "1/2"], "cannot be used with"],
  [["--history", "h", "--out", "h/report"], "lies in the history"],
])("refuses %j", async (args, message) => {
  expect(await nightly(scratch("cwd"), args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});
