import * as fc from "fast-check";
import { expect, test } from "vitest";
import { regionBytesOnPages } from "../../harness/measure/part-readings.js";

const PAGE = 8;

test("each region gets exactly its own bytes of the given pages", () => {
  const regions = fc.array(fc.record({ name: fc.constantFrom("a", "b", "c"), bytes: fc.integer({ min: 1, max: 30 }) }));
  const property = fc.property(regions, fc.uniqueArray(fc.nat(30)), (parts, pages) => {
    const owners = parts.flatMap(({ name, bytes }) => Array(bytes).fill(name));
    const expected = new Map();
    for (const [offset, name] of owners.entries()) {
      if (pages.includes(Math.floor(offset / PAGE))) expected.set(name, (expected.get(name) ?? 0) + 1);
    }
    const ranges = [];
    for (const { name, bytes } of parts) {
      const start = ranges.at(-1)?.end ?? 0;
      ranges.push({ name, start, end: start + bytes });
    }
    const runs = pages.map((page) => ({ file: 0, first: page, end: page + 1 }));
    expect(regionBytesOnPages([{ ranges }], runs, PAGE)).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});
