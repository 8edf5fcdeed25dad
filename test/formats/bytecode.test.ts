import { rmSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { bytecodeBlocks } from "../../reports/inspect/bytecode.js";
import { compile, writeFiles } from "../support/bun.js";
import { ROUTES } from "../support/sample-programs.js";
import { blocksByEngine, expectEachByteOnce, rangesIn, recorded, walked } from "./bytecode-walks.js";
import { build, bytesAt, openSource } from "./layouts.js";

const ESM = ["--bytecode", "--format=esm", "--splitting"];
const NESTED = {
  "main.js": `class First { constructor(zero) { this.zero = zero; } }
    globalThis.all = [First, function outer(one) {
      return function middle(two) { return function inner(three) { return ["only in a list", /only in a pattern/]; }; };
    }, function other(four) { return "é日本 only in other"; }];`,
};

test.each([
  ["1.1.38", "F", "cjs"],
  ["1.3.9", "F", "esm"],
  ["1.3.14", "F", "cjs"],
  ["1.4.0", "F", "cjs"],
  ["1.4.0", "F", "esm"],
  ["1.4.0-canary.20260827.1", "G1", "esm"],
  ["1.4.1", "G2", "cjs"],
  ["1.4.1", "G2", "esm"],
  ["1.5.0", "G3", "esm"],
])("Bun %s (%s, %s): each function is found at its depth and its place", async (version, generation, format) => {
  const source = await build(version, writeFiles(NESTED), ["main.js", "--bytecode", `--format=${format}`]);
  const { walk, layout } = walked(source);
  expectEachByteOnce(walk, layout);
  const wrapper = format === "cjs" ? [1] : [];
  expect(walk.summary).toMatchObject({ generation, functions: 5 + wrapper.length });
  expect(walk.summary.depths.map(({ blocks }) => blocks)).toEqual([1, ...wrapper, 3, 1, 1]);

  const { contents, encoding } = layout.bun.modules[0];
  const text = bytesAt(source, contents).toString(encoding === "utf16le" ? encoding : "latin1");
  const ranges = rangesIn(walk);
  const parameter = (range) => text.slice(range.sourceOffset).match(/^\((\w+)/)?.[1];
  const records = ranges.filter(({ part }) => part === "function-records").slice(wrapper.length);
  expect(records.map(parameter).sort()).toEqual(["four", "one", "three", "two", "zero"]);
  const ownerOf = (bytes) => parameter(ranges.findLast((range) => bytesAt(source, range).includes(bytes)));
  expect(ownerOf("only in a list")).toBe("three");
  expect(ownerOf("only in a pattern")).toBe("three");
  expect(ownerOf(Buffer.from("only in other", "utf16le"))).toBe("four");
});

test.each(["1.4.3", "1.5.0"])("Bun %s counts the same blocks itself", async (version) => {
  const semver = JSON.stringify(createRequire(import.meta.url).resolve("semver"));
  const folder = writeFiles({
    ...ROUTES,
    "main.js": `import { existsSync } from "node:fs"; import semver from ${semver};
      class Fields { static #a = 1; b = async function* () {}; }
      console.log(existsSync("."), semver.valid("1.0.0"), new Fields()); ${ROUTES["main.js"]}`,
  });
  const check = async (args, afterwards = async (_executable) => {}) => {
    const executable = await compile(version, folder, ["main.js", ...args]);
    const { walk, layout } = walked(openSource(executable));
    expectEachByteOnce(walk, layout);
    expect(walk.summary.blocks).toBe(await blocksByEngine(executable));
    await afterwards(executable);
    rmSync(executable);
    return { ...walk.summary, isLinked: !!layout.bun.linked };
  };
  let order = "";
  const plain = await check(ESM, async (executable) => {
    order = await recorded(executable, "BUN_BYTECODE_ORDER_OUT");
  });
  expect(plain.blocks).toBeGreaterThan(200);
  const ordered = await check([...ESM, `--bytecode-order=${order}`]);
  expect(ordered).toMatchObject({ isLinked: true, functions: plain.functions, blocks: plain.blocks });
  await check(["--bytecode", "--minify"]);
  const shallow = await check([...ESM, "--bytecode-depth=1"]);
  expect(shallow.depths.map(({ blocks }) => blocks)).toEqual(plain.depths.slice(0, 2).map(({ blocks }) => blocks));
});

test("the old layout scatters top-level code and repeats strings, and the new one does neither", async () => {
  const body = (index) => `return () => () => x.a${index} + "the same text" + ${"x.b * ".repeat(100)}1;`;
  const functions = Array.from({ length: 200 }, (_, index) => `function (x) { ${body(index)} }`);
  const folder = writeFiles({ "main.js": `globalThis.all = [${functions}];` });
  const summaryOn = async (version) => walked(await build(version, folder, ["main.js", ...ESM])).walk.summary;
  const [old, current] = [await summaryOn("1.4.0"), await summaryOn("1.4.1")];
  expect(old.depths[0].pages).toBeGreaterThan(10 * current.depths[0].pages);
  expect(old.strings.duplicates).toBe(199);
  expect(current.strings.duplicates).toBe(0);
  for (const { depths, bytes } of [old, current]) {
    expect(depths.at(-1).pages).toBeGreaterThanOrEqual(depths.reduce((sum, row) => sum + row.bytes, 0) / 4096);
    expect(depths.at(-1).pages).toBeLessThanOrEqual(bytes / 4096 + 4);
  }
});

test("a build without bytecode has no walk", async () => {
  expect(walked(await build("1.5.0", writeFiles(NESTED), ["main.js"])).walk).toBeNull();
});

test("the report folds deep nesting into one row and says that it is computed", async () => {
  const folder = writeFiles({ "main.js": `globalThis.deep = ${"() => ".repeat(12)}1;` });
  const table = bytecodeBlocks(walked(await build("1.5.0", folder, ["main.js", ...ESM])).walk.summary).at(-1);
  expect(table.title).toContain("computed from the layout");
  expect(table.groups[0].rows.slice(-2).map(([depth, blocks]) => [depth.text, blocks.text])).toEqual([
    ["7", "1"],
    ["8 to 12", "5"],
  ]);
});
