import { expect, test } from "vitest";
import { formatShare, formatValue } from "../../reports/units.js";

test.each([
  [1_234_567, "bytes", "1.23 MB"],
  [4096, "bytes", "4.1 kB"],
  [0, "s", "0 s"],
  [0.000_512, "s", "512 µs"],
  [-0.025, "s", "-25.0 ms"],
  [0.999_9, "s", "1.00 s"],
  [116_560_000, "count", "116,560,000"],
])("%d %s reads %s", (value, unit, text) => {
  expect(formatValue(value, unit)).toBe(text);
});

test.each([
  [0, "0%"],
  [0.0002, "+0.02%"],
  [-0.36, "-36.0%"],
  [-0.99999, "-99.99%"],
  [-1, "-100%"],
  [12.5, "+1,250%"],
])("a change of %d reads %s", (share, text) => {
  expect(formatShare(share)).toBe(text);
});
