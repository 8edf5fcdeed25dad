import { type RandomGenerator, unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";
import { median } from "./median.js";

export interface ChangePoint {
  /** The index of the first value at the new level. */
  index: number;
  /** The medians of the stretches on each side, up to the neighbouring change points. */
  before: number;
  after: number;
}

export interface SearchOptions {
  /** The accepted chance of finding a step in a series that has none. */
  alpha: number;
  /** Two levels must be further apart than this. */
  minimumEffect: number;
  seed: number;
}

/** Fewer values than this are a spike, not a level. */
const SHORTEST_LEVEL = 3;
const SHORTEST_WINDOW = 24;
const MOST_SHUFFLES = 20_000;

/** From 1; equal values share the mean of their ranks. */
function ranksOf(values: readonly number[]): Float64Array {
  const sorted = Float64Array.from(values).sort();
  const ranks = new Map<number, number>();
  for (let start = 0, end = 1; end <= sorted.length; end++) {
    if (sorted[end] === sorted[start]) continue;
    ranks.set(sorted[start] as number, (start + 1 + end) / 2);
    start = end;
  }
  return Float64Array.from(values.map((value) => ranks.get(value) as number));
}

/** The split with the largest Mann-Whitney statistic. `score` is its square, in standard deviations. */
function bestSplit(ranks: Float64Array): { index: number; score: number } {
  const count = ranks.length;
  const best = { index: SHORTEST_LEVEL, score: 0 };
  for (let index = 1, excess = 0; index <= count - SHORTEST_LEVEL; index++) {
    excess += (ranks[index - 1] as number) - (count + 1) / 2;
    const score = (12 * excess * excess) / (index * (count - index) * (count + 1));
    if (index < SHORTEST_LEVEL || score <= best.score) continue;
    best.index = index;
    best.score = score;
  }
  return best;
}

/** A permutation test. It shuffles `ranks` in place. */
function isSignificant(ranks: Float64Array, score: number, alpha: number, random: RandomGenerator): boolean {
  // The statistic's tails are below a Gaussian's bound, which settles clear cases and rates too small to simulate.
  if (2 * ranks.length * Math.exp(-score / 2) <= alpha) return true;
  const shuffles = Math.ceil(2 / alpha);
  if (shuffles > MOST_SHUFFLES) return false;
  for (let shuffle = 0, asLarge = 0; shuffle < shuffles; shuffle++) {
    for (let last = ranks.length - 1; last > 0; last--) {
      const other = unsafeUniformIntDistribution(0, last, random);
      [ranks[last], ranks[other]] = [ranks[other] as number, ranks[last] as number];
    }
    if (bestSplit(ranks).score >= score) asLarge++;
    if ((asLarge + 1) / (shuffles + 1) > alpha) return false;
  }
  return true;
}

/** Ranks pull a split towards the middle. This is the one that leaves the values nearest to their own level. */
function placeBetween(values: readonly number[], before: number, after: number): number {
  let best = { index: SHORTEST_LEVEL, cost: Number.POSITIVE_INFINITY };
  let cost = 0;
  values.slice(0, -SHORTEST_LEVEL).forEach((value, last) => {
    cost += Math.abs(value - before) - Math.abs(value - after);
    if (last + 1 >= SHORTEST_LEVEL && cost < best.cost) best = { index: last + 1, cost };
  });
  return best.index;
}

/**
 * The whole, then overlapping halves, quarters and so on, each with its share of the false-alarm rate. A rise that
 * was undone later cancels out in the whole, and shows in a window that holds only one of its ends.
 */
function* windowsOver(count: number): Generator<{ start: number; end: number; share: number }> {
  const depths = Math.max(0, Math.floor(Math.log2(count / SHORTEST_WINDOW)));
  yield { start: 0, end: count, share: depths === 0 ? 1 : 1 / 2 };
  for (let depth = 1; depth <= depths; depth++) {
    const windows = 2 ** (depth + 1) - 1;
    const edge = (index: number) => Math.round((index * count) / (windows + 1));
    for (let index = 0; index < windows; index++) {
      yield { start: edge(index), end: edge(index + 2), share: 1 / (2 * depths * windows) };
    }
  }
}

function findSplit(values: readonly number[], options: SearchOptions, random: RandomGenerator): number | null {
  if (values.length < 2 * SHORTEST_LEVEL) return null;
  for (const { start, end, share } of windowsOver(values.length)) {
    const window = values.slice(start, end);
    const ranks = ranksOf(window);
    const { index, score } = bestSplit(ranks);
    const alpha = options.alpha * share;
    // Far from significant, as nearly every window is: spare the medians and the shuffles.
    if (score < -Math.log(alpha)) continue;
    const [before, after] = [median(window.slice(0, index)), median(window.slice(index))];
    if (Math.abs(after - before) <= options.minimumEffect) continue;
    if (isSignificant(ranks, score, alpha, random)) return start + placeBetween(window, before, after);
  }
  return null;
}

function withLevels(values: readonly number[], indexes: readonly number[]): ChangePoint[] {
  return indexes.map((index, nth) => ({
    index,
    before: median(values.slice(indexes[nth - 1] ?? 0, index)),
    after: median(values.slice(index, indexes[nth + 1])),
  }));
}

/** Where the level of a noisy series changes, by binary segmentation. The same seed gives the same answer. */
export function findChangePoints(values: readonly number[], options: SearchOptions): ChangePoint[] {
  const random = xoroshiro128plus(options.seed);
  random.unsafeJump?.();
  const search = (start: number, end: number): number[] => {
    const split = findSplit(values.slice(start, end), options, random);
    return split === null ? [] : [...search(start, start + split), start + split, ...search(start + split, end)];
  };
  // A split that was made before its neighbours were known may be off by a little, or separate nothing.
  const indexes = search(0, values.length);
  for (;;) {
    withLevels(values, indexes).forEach(({ before, after }, nth) => {
      if (Math.abs(after - before) <= options.minimumEffect) return;
      const start = indexes[nth - 1] ?? 0;
      indexes[nth] = start + placeBetween(values.slice(start, indexes[nth + 1]), before, after);
    });
    const points = withLevels(values, indexes);
    const idle = points.findIndex(({ before, after }) => Math.abs(after - before) <= options.minimumEffect);
    if (idle < 0) return points;
    indexes.splice(idle, 1);
  }
}
