/**
 * Seeded choices for a generator that makes ten million of them, where the unbiased draws of `Random` would take
 * longer than all the rest. This is Marsaglia's xorshift32, in whole numbers, so it is the same on every machine.
 */
export class Dice {
  readonly #state: Int32Array;

  /** The seed must not be 0. */
  constructor(seed: number) {
    this.#state = Int32Array.of(Math.imul(seed, 0x9e3779b1));
  }

  /** From 0 to `limit - 1`. */
  below(limit: number): number {
    let state = this.#state[0] as number;
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    this.#state[0] = state;
    // Whole-number arithmetic is the quicker, where the product fits.
    return limit < 1024 ? Math.imul(state >>> 12, limit) >> 20 : ((state >>> 2) * limit * 2 ** -30) | 0;
  }

  /** From 0 to `limit - 1`, low numbers more often. */
  skewedBelow(limit: number): number {
    return this.below(this.below(limit) + 1);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  shuffle(items: Uint32Array): void {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      const moved = items[other] as number;
      items[other] = items[last] as number;
      items[last] = moved;
    }
  }
}

/** Repeats each item by its weight, so that an even pick is a weighted one. */
export function weighted<Item>(entries: readonly (readonly [number, Item])[]): Item[] {
  return entries.flatMap(([weight, item]) => Array<Item>(weight).fill(item));
}
