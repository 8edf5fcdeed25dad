import { median } from "../../harness/statistics/median.js";
import { roundOrder } from "../../harness/statistics/round-order.js";

/** A speed target. Both sides are measured in one run, so that the machine cancels out. */
export interface Benchmark {
  name: string;
  measure(folder: string): Promise<Ratio[]>;
}

export interface Ratio {
  what: string;
  ours: number;
  yardstick: number;
  unit: "s" | "bytes";
  /** The most that `ours / yardstick` may be. */
  target: number;
}

/** The median of each of two measurements, taken in turns. */
export async function interleave(
  rounds: number,
  ours: () => Promise<number>,
  yardstick: () => Promise<number>,
): Promise<Pick<Ratio, "ours" | "yardstick">> {
  const samples: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    for (const side of roundOrder(2, round, 1)) samples[side]?.push(await (side === 0 ? ours : yardstick)());
  }
  return { ours: median(samples[0]), yardstick: median(samples[1]) };
}
