import * as fc from "fast-check";
import { expect, test } from "vitest";
import { hodgesLehmann } from "../../harness/statistics/hodges-lehmann.js";
import { median } from "../../harness/statistics/median.js";
import { signedRankCriticalValue } from "../../harness/statistics/signed-rank.js";
import { MAX_ROUNDS } from "../../harness/statistics/stop-rule.js";

test.each([
  [5, null, null],
  [6, 0, null],
  [8, 3, 0],
  [10, 8, 3],
  [15, 25, 15],
  [20, 52, 37],
  [25, 89, 68],
  [30, 137, 109],
  [40, 264, 220],
  [50, 434, 373],
])("%i pairs have the textbook critical values at 5 and 1 percent, two-sided", (count, atFive, atOne) => {
  expect([0.05, 0.01].map((alpha) => signedRankCriticalValue(count, alpha))).toEqual([atFive, atOne]);
});

test("at the most rounds, the critical value meets the normal approximation", () => {
  const n = MAX_ROUNDS;
  const approximation = (n * (n + 1)) / 4 - 1.959964 * Math.sqrt((n * (n + 1) * (2 * n + 1)) / 24);
  expect(Math.abs(signedRankCriticalValue(n, 0.05) - approximation)).toBeLessThan(5);
});

test.each([
  ["many ties", fc.integer({ min: -3, max: 3 })],
  ["few ties", fc.integer().map((value) => value / 997)],
  ["neighbouring floats", fc.nat(4).map((steps) => 1 + steps * Number.EPSILON)],
])("the estimate equals that from listing every Walsh average, with %s", (_, value) => {
  fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 40, size: "max" }), (values) => {
      const averages = values.flatMap((a, at) => values.slice(at).map((b) => (a + b) / 2)).sort((a, b) => a - b);
      const critical = signedRankCriticalValue(values.length, 0.05);
      expect(hodgesLehmann(values, 0.05)).toEqual({
        centre: median(averages),
        interval: critical === null ? null : { low: averages[critical], high: averages.at(-1 - critical) },
      });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("equal values give an interval of no width", () => {
  expect(hodgesLehmann(Array(MAX_ROUNDS).fill(7), 0.05)).toEqual({ centre: 7, interval: { low: 7, high: 7 } });
});

test("values that are missing or not finite are refused", () => {
  for (const values of [[], [1, Number.NaN], [Infinity]]) expect(() => hodgesLehmann(values, 0.05)).toThrow(RangeError);
});
