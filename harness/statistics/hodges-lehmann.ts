import { signedRankCriticalValue } from "./signed-rank.js";

/** Closed at both ends. */
export interface Interval {
  low: number;
  high: number;
}

export interface Estimate {
  centre: number;
  /** Null with too few values for this alpha. */
  interval: Interval | null;
}

/**
 * The median of the Walsh averages (the means of all pairs, each value with itself included), and the signed-rank
 * interval at confidence 1 - alpha. Ties need no correction: they only make a closed interval cover more often.
 */
export function hodgesLehmann(values: readonly number[], alpha: number): Estimate {
  if (values.length === 0 || !values.every(Number.isFinite)) {
    throw new RangeError("An estimate needs at least one value, and only finite ones.");
  }
  const halves = values.map((value) => value / 2).sort((a, b) => a - b);
  const last = (values.length * (values.length + 1)) / 2 - 1;
  const walshAverage = (rank: number): number => pairSumAt(halves, rank);
  const critical = signedRankCriticalValue(values.length, alpha);
  return {
    centre: (walshAverage(Math.floor(last / 2)) + walshAverage(Math.ceil(last / 2))) / 2,
    interval: critical === null ? null : { low: walshAverage(critical), high: walshAverage(last - critical) },
  };
}

/** The pair sum at `rank` (from 0), by bisection: 1,000 values have half a million pairs, too many to sort often. */
function pairSumAt(sorted: readonly number[], rank: number): number {
  let low = 2 * Math.min(...sorted);
  let high = 2 * Math.max(...sorted);
  while (low < high) {
    const middle = low / 2 + high / 2;
    // Between neighbouring floats the middle can round up to `high`, which would exclude nothing.
    const { countWithin, largestWithin, smallestBeyond } = splitPairSums(sorted, middle < high ? middle : low);
    if (countWithin > rank) high = largestWithin;
    else low = smallestBeyond;
  }
  return low;
}

/** Counts the pair sums that are at most `limit`, and finds the nearest on each side of it, in one pass. */
function splitPairSums(sorted: readonly number[], limit: number) {
  let countWithin = 0;
  let largestWithin = -Infinity;
  let smallestBeyond = Infinity;
  let first = 0;
  let second = sorted.length - 1;
  while (first <= second) {
    const sum = (sorted[first] ?? 0) + (sorted[second] ?? 0);
    if (sum <= limit) {
      countWithin += second - first + 1;
      largestWithin = Math.max(largestWithin, sum);
      first++;
    } else {
      smallestBeyond = Math.min(smallestBeyond, sum);
      second--;
    }
  }
  return { countWithin, largestWithin, smallestBeyond };
}
