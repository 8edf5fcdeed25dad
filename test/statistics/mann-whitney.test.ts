import { unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";
import { expect, test } from "vitest";
import { mannWhitneyCriticalValue, shiftBetween } from "../../harness/statistics/mann-whitney.js";

test.each([
  [3, 3, 0.05, null],
  [4, 4, 0.05, 0],
  [10, 10, 0.05, 23],
  [20, 10, 0.05, 55],
  [20, 20, 0.05, 127],
  [20, 20, 0.01, 105],
])("%i against %i at %f has the tables' critical value", (one, other, alpha, expected) => {
  expect(mannWhitneyCriticalValue(one, other, alpha)).toBe(expected);
});

test.each([160, 170])("%i rounds each, either side of the exact limit, agree with the normal quantile", (count) => {
  const normal = count ** 2 / 2 - 1.96 * Math.sqrt((count ** 2 * (2 * count + 1)) / 12);
  expect(Math.abs(mannWhitneyCriticalValue(count, count, 0.05) - normal)).toBeLessThan(2);
});

test.each([
  [20, 20],
  [10, 40],
])("the interval of %i against %i spiky rounds covers the true shift", (one, other) => {
  const generator = xoroshiro128plus(one);
  const uniform = () => unsafeUniformIntDistribution(0, 1e6, generator) / 1e6;
  const noise = () => 0.1 * (uniform() + uniform()) + (uniform() < 0.05 ? uniform() : 0);
  const rounds = (length, shift) => Array.from({ length }, () => shift + noise() - noise());
  const intervals = Array.from({ length: 2000 }, () => shiftBetween(rounds(one, 0), rounds(other, 0.1), 0.05).interval);
  const coverage = intervals.filter(({ low, high }) => low <= 0.1 && 0.1 <= high).length / intervals.length;
  expect(coverage).toBeGreaterThan(0.935);
  expect(coverage).toBeLessThan(0.97);
});
