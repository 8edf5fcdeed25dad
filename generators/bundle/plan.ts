import type { Dice } from "./dice.js";

export interface BundleParameters {
  seed: number;
  bytes: number;
  functions: number;
  topLevelFunctions: number;
}

/** Functions are numbered level by level, so the top level comes first and each one's children are neighbours. */
export interface Plan {
  /** The children of function `n` are those from `firstChild[n]` up to `firstChild[n + 1]`. */
  firstChild: Uint32Array;
  /** Source bytes to aim for, without the functions inside. */
  ownBytes: Uint32Array;
}

/** The functions of libs-12 at each level below the two that hold its module wrappers. */
const NESTED_LEVELS = [21_581, 16_483, 5019, 1034, 169, 20];

/** Pairs of a quantile and a function's own bytes there, in libs-12. Its few larger data tables are cut down. */
// biome-ignore format: a table
const SIZES: readonly (readonly [number, number])[] = [
  [0, 5], [0.1, 7], [0.25, 33], [0.5, 73], [0.65, 115], [0.75, 165], [0.85, 255], [0.9, 349], [0.95, 570],
  [0.97, 834], [0.99, 1764], [0.996, 3500], [0.999, 12_127], [0.9997, 50_000], [1, 400_000],
];

/** As in real bundles, the largest functions are whole modules, at the top level. */
const MODULE_SHARE = 0.001;
/** A function of up to this size has no room for others. */
const LEAF_BYTES = 56;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

function descendingSizes(functions: number): Float64Array {
  const sizes = new Float64Array(functions);
  let rank = 0;
  for (let at = 1; at < SIZES.length; at++) {
    const [from, least] = SIZES[at - 1] as [number, number];
    const [to, most] = SIZES[at] as [number, number];
    for (; rank + 0.5 < to * functions; rank++) {
      sizes[rank] = least + ((most - least) * ((rank + 0.5) / functions - from)) / (to - from);
    }
  }
  return sizes.reverse();
}

/** Evenly spaced quantiles, not draws: with so heavy a tail, draws would make each size a different kind of program. */
function planSizes({ bytes, functions, topLevelFunctions }: BundleParameters, dice: Dice): Uint32Array {
  const descending = descendingSizes(functions);
  const scale = bytes / descending.reduce((total, size) => total + size, 0);
  const sizes = new Uint32Array(descending.map((size) => size * scale));
  dice.shuffle(sizes.subarray(Math.ceil(functions * MODULE_SHARE)));
  dice.shuffle(sizes.subarray(0, topLevelFunctions));
  return sizes;
}

function levelCounts({ functions, topLevelFunctions }: BundleParameters): number[] {
  const nested = functions - topLevelFunctions;
  const deeper = NESTED_LEVELS.slice(1).map((count) => Math.floor((nested * count) / sum(NESTED_LEVELS)));
  return [topLevelFunctions, nested - sum(deeper), ...deeper];
}

/** Shares out each level among the one above, by size: small functions are leaves and large ones hold many. */
export function planBundle(parameters: BundleParameters, dice: Dice): Plan {
  const ownBytes = planSizes(parameters, dice);
  const firstChild = new Uint32Array(parameters.functions + 1).fill(parameters.functions);
  const levels = levelCounts(parameters);
  let start = 0;
  for (const [level, count] of levels.entries()) {
    const room = ownBytes.subarray(start, start + count).map((size) => Math.max(size - LEAF_BYTES, 0));
    const allRoom = room.reduce((total, own) => total + own, 0) || 1;
    let roomSoFar = 0;
    for (let at = 0; at < count; at++) {
      firstChild[start + at] = start + count + Math.floor(((levels[level + 1] ?? 0) * roomSoFar) / allRoom);
      roomSoFar += room[at] as number;
    }
    start += count;
  }
  return { firstChild, ownBytes };
}
