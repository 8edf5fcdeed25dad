import { expect, test } from "vitest";
import { median } from "../../harness/statistics/median.js";

test("orders by value, averages an even middle and leaves its input alone", () => {
  expect(median(Object.freeze([100, 9, 20]))).toBe(20);
  expect(median([4, 1, 3, 2])).toBe(2.5);
});

test("has no answer for no values", () => {
  expect(() => median([])).toThrow("at least one value");
});
