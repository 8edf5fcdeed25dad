import type { Estimate } from "./hodges-lehmann.js";

/** Covers 160 rounds against 160. Beyond it the normal curve stands in, whose far tails are the heavier. */
const MOST_EXACT_STEPS = 2_100_000;

/** Every metric of a series asks the same question. */
const knownCriticalValues = new Map<string, number | null>();

/** P(U = u) up to the mean, from the Gaussian binomial coefficient. In floats its subtractions lose all precision. */
function exactLowerHalf(fewer: number, more: number): number[] {
  const ways = new Array<bigint>(Math.floor((fewer * more) / 2) + 1).fill(0n).fill(1n, 0, 1);
  let orders = 1n;
  for (let step = 1; step <= fewer; step++) {
    const top = more + step;
    for (let u = ways.length - 1; u >= top; u--) ways[u] = (ways[u] ?? 0n) - (ways[u - top] ?? 0n);
    for (let u = step; u < ways.length; u++) ways[u] = (ways[u] ?? 0n) + (ways[u - step] ?? 0n);
    orders = (orders * BigInt(top)) / BigInt(step);
  }
  return ways.map((count) => Number(count) / Number(orders));
}

function normalLowerHalf(fewer: number, more: number): number[] {
  const mean = (fewer * more) / 2;
  const variance = (fewer * more * (fewer + more + 1)) / 12;
  const density = (u: number) => Math.exp(-((u - mean) ** 2) / (2 * variance)) / Math.sqrt(2 * Math.PI * variance);
  return Array.from({ length: Math.floor(mean) + 1 }, (_, u) => density(u));
}

/** The largest u with P(U <= u) <= alpha / 2 for the Mann-Whitney statistic U. Null where even zero is too likely. */
export function mannWhitneyCriticalValue(one: number, other: number, alpha: number): number | null {
  const [fewer, more] = [Math.min(one, other), Math.max(one, other)];
  const key = `${fewer} ${more} ${alpha}`;
  if (!knownCriticalValues.has(key)) {
    const lowerHalf = (fewer * fewer * more) / 2 <= MOST_EXACT_STEPS ? exactLowerHalf : normalLowerHalf;
    let cumulative = 0;
    const beyond = lowerHalf(fewer, more).findIndex((chance) => {
      cumulative += chance;
      return cumulative > alpha / 2;
    });
    knownCriticalValues.set(key, beyond > 0 ? beyond - 1 : null);
  }
  return knownCriticalValues.get(key) ?? null;
}

/** How far `after` lies above `before`, unpaired: the median of all differences, and its interval at 1 - alpha. */
export function shiftBetween(before: readonly number[], after: readonly number[], alpha: number): Estimate {
  if (before.length === 0 || after.length === 0 || ![...before, ...after].every(Number.isFinite)) {
    throw new RangeError("A shift needs at least one value on each side, and only finite ones.");
  }
  const differences = new Float64Array(after.flatMap((value) => before.map((earlier) => value - earlier))).sort();
  const at = (rank: number) => differences[rank] as number;
  const last = differences.length - 1;
  const critical = mannWhitneyCriticalValue(before.length, after.length, alpha);
  return {
    centre: (at(Math.floor(last / 2)) + at(Math.ceil(last / 2))) / 2,
    interval: critical === null ? null : { low: at(critical), high: at(last - critical) },
  };
}
