import { copyFileSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { inspectExecutable } from "coldbench";
import { expect, test } from "vitest";
import { compile, scratch, writeFiles } from "../support/bun.js";
import { bench } from "../support/cli.js";
import { ROUTES } from "../support/sample-programs.js";

const build = (version) =>
  compile(version, writeFiles(ROUTES), ["--bytecode", "--splitting", "--format=esm", "main.js"]);
const [old, next] = await Promise.all([build("1.4.0"), build("1.4.1")]);
const json = async (...args) => JSON.parse((await bench(["inspect", ...args, "--format", "json"])).stdout);
const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);

test("the JSON's regions sum to the file, and the library gives the same", async () => {
  const inspection = await json(next, "--what-if", "--by", "file");
  expect(inspection).toMatchObject({ format: 1, bytes: statSync(next).size, warnings: [] });
  expect(sum(inspection.regions, "bytes")).toBe(inspection.bytes);
  expect(inspection.owners.rows.map(({ name }) => name)).toContain("shared.js");
  expect(inspectExecutable(readFileSync(next), { whatIf: true, by: "file" })).toEqual(inspection);
});

test("the tree folds what is beyond --top", async () => {
  const { stdout } = await bench(["inspect", old, "--top", "2"]);
  expect(stdout).toMatch(/├─.runtime[\s\S]*text[\s\S]*\(\d+ more\)[\s\S]*└─.payload/);
  expect(Math.max(...stdout.split("\n").map((line) => line.length))).toBeLessThanOrEqual(100);
});

test("a difference across releases sums to that of the files", async () => {
  const { rows, regions } = await json(old, next);
  const change = statSync(next).size - statSync(old).size;
  expect([sum(rows, "change"), sum(regions, "change")]).toEqual([change, change]);
});

const cut = join(scratch(), "cut");
copyFileSync(next, cut);
truncateSync(cut, 5_000_000);
const odd = writeFiles({ empty: "", "app.exe": "MZ".padEnd(200), mac: Buffer.from("cffaedfe00", "hex") });

test.concurrent.each([
  [[join(odd, "empty")], /empty \(at offset 0\)/],
  [[join(odd, "app.exe")], /PE .*not supported/],
  [[join(odd, "mac")], /Mach-O .*not supported/],
  [[cut], /at offset \d+/],
  [[next, cut], /inspect \S+cut: /],
  [[odd], /a folder/],
  [[join(odd, "absent")], /no such file/],
])("refusal %# is exit 2 with its cause", async (args, cause) => {
  const { exitCode, stderr } = await bench(["inspect", ...args]);
  expect(stderr).toMatch(cause);
  expect({ exitCode, lines: stderr.split("\n").length }).toEqual({ exitCode: 2, lines: 1 });
});
