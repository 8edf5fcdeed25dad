import { mersenne, type RandomGenerator, unsafeUniformIntDistribution } from "pure-rand";

/** Seeded choices. Only whole numbers are drawn, so a seed gives the same choices on every machine. */
export class Random {
  readonly #generator: RandomGenerator;

  constructor(seed: number) {
    this.#generator = mersenne(seed);
  }

  /** Both ends included. */
  integer(lowest: number, highest: number): number {
    return unsafeUniformIntDistribution(lowest, highest, this.#generator);
  }

  pick<Item>(items: readonly Item[]): Item {
    if (items.length === 0) throw new RangeError("There is nothing to pick from.");
    return items[this.integer(0, items.length - 1)] as Item;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.integer(0, last);
      [result[last], result[other]] = [result[other] as Item, result[last] as Item];
    }
    return result;
  }
}
