import { copyFileSync, readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { dirname, join } from "node:path";
import { compareExecutables, inspectExecutable } from "coldbench";
import { expect, test } from "vitest";
import { bytesInMemory } from "../../harness/formats/byte-source.js";
import { readLayout } from "../../harness/formats/layout.js";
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

const prose = async (...args) => (await bench(["inspect", ...args])).stdout.replace(/\s+/g, " ");

test("the text opens with what the file is, and with what was compared", async () => {
  const [one, plain, two] = await Promise.all([prose(next), prose("/bin/sh"), prose("/bin/sh", next, "--by=package")]);
  expect(one).toMatch(/═ This is a Bun executable for Linux \(ELF, \w+\) of [\d.]+ MB\. The runtime takes/);
  expect(plain).toMatch(/═ This is a native file for Linux .* no payload .* is mostly text \(/);
  expect(two).toMatch(
    /═ The new file is [\d.]+ MB larger.* The old one is a native file.* Little or none of the old file/,
  );
});

test.each([
  ["of a later format", 0x7f, 8],
  ["damaged", 0x7f, 16],
])("if one file's bytecode is %s, owners are compared by source on both sides", (_, byte, offset) => {
  const [sound, unreadable] = [readFileSync(next), readFileSync(next)];
  const { start } = readLayout(bytesInMemory(sound)).bun.modules.find(({ bytecode }) => bytecode).bytecode;
  unreadable.fill(byte, start + offset, start + 20);
  const { by, rows, warnings } = compareExecutables(sound, unreadable);
  expect([by, sum(rows, "oldBytes"), sum(rows, "newBytes")]).toEqual(["package", sound.length, sound.length]);
  expect(rows.filter(({ change }) => change !== 0)).toEqual([]);
  expect(warnings).toEqual([
    expect.stringMatching(/^New file: Not looked into/),
    expect.stringMatching(/source alone/),
  ]);
});

test("assets are listed, stay inert, and are matched in a difference whatever their hash", async () => {
  const withAssets = (logoBytes) => {
    const main = `import a from "./logo.png"; import b from "./x\u202e\u009b2J.png"; console.log(a, b);`;
    const files = { "main.js": main, "logo.png": "l".repeat(logoBytes), "x\u202e\u009b2J.png": "x".repeat(10) };
    return compile("1.4.1", writeFiles(files), ["main.js"]);
  };
  const [small, large] = await Promise.all([withAssets(1000), withAssets(31_000)]);
  const [one, text, two] = await Promise.all([
    json(small, "--by=asset"),
    prose(small, "--by=asset"),
    json(small, large, "--by=asset"),
  ]);
  expect(one).toMatchObject({ kind: "bun", container: "elf", assets: [{ bytes: 1000 }, { bytes: 10 }] });
  expect(text).toMatch(/It embeds 2 assets.* x\\u202e\\u009b2J/);
  expect(two.rows).toContainEqual({
    name: expect.stringMatching(/^logo-\w+\.png → logo-\w+\.png$/),
    oldBytes: 1000,
    newBytes: 31_000,
    change: 30_000,
  });
  expect([sum(two.rows, "oldBytes"), sum(two.rows, "newBytes")]).toEqual([statSync(small).size, statSync(large).size]);
});

test("--sourcemap gives the packages of a minified build, also for one side of a difference", async () => {
  const files = {
    "main.js": `import { add } from "./node_modules/adder/index.js"; console.log(add(process.argv));`,
    "node_modules/adder/index.js": "export const add = (list) => list.reduce((all, one) => all + one.length, 0);",
  };
  const mapped = await compile("1.4.1", writeFiles(files), ["--minify", "--sourcemap=external", "main.js"]);
  const bare = await compile("1.4.1", writeFiles(files), ["--minify", "main.js"]);
  const map = join(
    dirname(mapped),
    readdirSync(dirname(mapped)).find((name) => name.endsWith(".map")),
  );
  const [without, given, two, other] = await Promise.all([
    json(bare, "--by=package"),
    json(bare, "--sourcemap", map),
    json(bare, bare, "--sourcemap", "", "--sourcemap", map),
    bench(["inspect", next, "--sourcemap", map]),
  ]);
  const hasAdder = (rows) => rows.some(({ name }) => name === "adder");
  expect([without.owners.rows, given.owners.rows, two.rows].map(hasAdder)).toEqual([false, true, true]);
  expect(two.onlyDivided).toBe("new");
  expect(other).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("of another build") });
});

const cut = join(scratch(), "cut");
copyFileSync(next, cut);
truncateSync(cut, 5_000_000);
const odd = writeFiles({
  "wide.map": Buffer.from("\uFEFF{}", "utf16le"),
  "cut.map": "{",
  empty: "",
  "app.exe": "MZ".padEnd(200),
  mac: Buffer.from("cffaedfe00", "hex"),
});

test.concurrent.each([
  [[join(odd, "empty")], /the file is empty\.$/],
  [[join(odd, "app.exe")], /PE|DOS/],
  [[join(odd, "mac")], /Mach-O.*at offset/],
  [[cut], /at offset \d+/],
  [[next, cut], /inspect \S+cut: /],
  [[next, "--sourcemap", join(odd, "wide.map")], /wide\.map: it is UTF-16.*Save it as UTF-8/],
  [[next, "--sourcemap", join(odd, "cut.map")], /source map is not JSON.*same build\.$/],
  [[odd], /a folder/],
  [[join(odd, "absent")], /no such file/],
])("refusal %# is exit 2 with its cause", async (args, cause) => {
  const { exitCode, stderr } = await bench(["inspect", ...args]);
  expect(stderr).toMatch(cause);
  expect({ exitCode, lines: stderr.split("\n").length }).toEqual({ exitCode: 2, lines: 1 });
});
