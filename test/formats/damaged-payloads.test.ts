import * as fc from "fast-check";
import { expect, test } from "vitest";
import { FormatError } from "../../harness/formats/byte-source.js";
import { readLayout } from "../../harness/formats/layout.js";
import { writeProgramWithAsset } from "../support/sample-programs.js";
import { build, cut, expectWellFormed, patched, rangesOf, sizeOf, u32 } from "./layouts.js";

const SPLIT = ["--bytecode", "--splitting", "--format=esm"];
const buildSample = (version, flags) => build(version, writeProgramWithAsset(), [...flags, "main.js"]);

function outcomeOf(source) {
  try {
    expectWellFormed(readLayout(source), source.size);
    return "read";
  } catch (error) {
    if (error instanceof FormatError) return "refused";
    throw error;
  }
}

test.each([
  ["1.1.38", ["--bytecode"]],
  ["1.4.0-canary.20260827.1", SPLIT],
  ["1.5.0", ["--trim", ...SPLIT]],
  ["1.5.0", ["--aot"]],
])("mutated tables of %s %j give a sound layout or a FormatError", async (version, flags) => {
  const source = await buildSample(version, flags);
  const tables = readLayout(source).ranges.filter(({ name }) => /header|index|frame|shstrtab|locator/.test(name));
  const place = fc
    .tuple(fc.constantFrom(...tables), fc.nat())
    .map(([{ start, end }, offset]) => start + (offset % (end - start)));
  const word = fc.oneof(fc.constantFrom(0, 1, 2 ** 31, 2 ** 32 - 1), fc.nat(20_000), fc.nat(source.size));
  const patch = fc.tuple(place, fc.oneof(word.map(u32), fc.uint8Array({ minLength: 1, maxLength: 1 })));
  const outcomes = new Set();
  const property = fc.property(fc.array(patch, { minLength: 1, maxLength: 3 }), (patches) => {
    outcomes.add(outcomeOf(patched(source, ...patches)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect([...outcomes].sort()).toEqual(["read", "refused"]);
});

test("damage is named, and what a later release adds is unknown", async () => {
  const source = await buildSample("1.4.1", SPLIT);
  const layout = readLayout(source);
  const { range, offsets, moduleTable, modules, records, flags } = layout.bun;
  const read = (...patches) => readLayout(patched(source, ...patches));

  expect(() => readLayout(cut(source, range.end - 1))).toThrow(/cut short/);
  expect(() => read([range.end - 5, [0]])).toThrow(/trailer/);
  expect(() => read([offsets.start + 16, u32(99)])).toThrow(/entry point/);
  expect(() => read([records.start + 4 * modules.length, u32(2 ** 32 - 1)])).toThrow(/limit/);
  const contentsOverBytecode = [moduleTable.start + 8, u32(modules[0].bytecode.start - range.start + 1)];
  expect(() => read(contentsOverBytecode)).toThrow(/payload.source overlaps payload.bytecode.code/);

  const [padding] = rangesOf(layout, "payload.padding");
  expect(rangesOf(read([padding.start, [1]]), "payload.unknown")).toEqual([{ ...padding, name: "payload.unknown" }]);

  // The last record, the name table's span, is announced by a flag that no release has.
  const later = read([offsets.start + 28, u32((flags & ~(1 << 9)) | (1 << 20))]);
  expectWellFormed(later, source.size);
  expect(rangesOf(later, "payload.unknown").at(-1)).toMatchObject({ start: records.end - 8, end: records.end });
  expect(later.warnings.join()).toContain("later Bun");
  expect(sizeOf(later, "payload.bytecode")).toBe(sizeOf(layout, "payload.bytecode"));
});

test("an ahead-of-time image of another version is unknown as a whole", async () => {
  const source = await buildSample("1.5.0", ["--aot"]);
  const { image } = readLayout(source).bun.aot;
  const layout = readLayout(patched(source, [image.start + 72, u32(9)]));
  expect(rangesOf(layout, "payload.unknown")).toMatchObject([image]);
  expect(layout.warnings.join()).toContain("unknown format");
});
