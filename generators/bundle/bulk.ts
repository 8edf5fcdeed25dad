import type { Dice } from "./dice.js";
import { GRAMMAR, type Shape } from "./grammar.js";
import type { Output } from "./output.js";
import { localName, type Vocabulary } from "./vocabulary.js";

/** Locals are numbered on from those of the enclosing function: this one's run from `first` up to `next`. */
export interface Scope {
  first: number;
  next: number;
}

const NUMBERS = Array.from({ length: 400 }, (_, number) => String(number));
/** Code mostly refers to what was declared near it. */
const NEARBY_TOP_LEVEL_NAMES = 300;
const NEARBY_LOCALS = 12;
const RECENT_PROPERTIES = 8;

/** Writes the code that is compiled and decoded but never runs. */
export class Bulk {
  /** The top-level function being written. */
  position = 0;
  readonly #recent: string[];

  constructor(
    private readonly output: Output,
    private readonly dice: Dice,
    private readonly vocabulary: Vocabulary,
    private readonly topLevelNames: readonly string[],
  ) {
    this.#recent = Array.from({ length: RECENT_PROPERTIES }, () => vocabulary.properties.draw(dice));
  }

  /** Once the output is `end` bytes long, every open rule takes its shortest way out. */
  write(rule: number, scope: Scope, end: number): void {
    const { output } = this;
    const shapes = GRAMMAR[rule] as Shape[];
    let shape = output.length < end ? this.dice.pick(shapes) : shapes[0];
    for (; shape !== undefined; shape = shape.rest) {
      if (shape.text.length > 0) output.write(shape.text);
      // Lower case starts at 97.
      if (shape.hole >= 97) output.write(this.#word(shape.hole, scope));
      else if (shape.hole > 0) this.write(shape.hole, scope, end);
    }
  }

  #word(hole: number, scope: Scope): string {
    switch (hole) {
      case 118: // v
        return this.#variable(scope);
      case 112: // p
        return this.#property();
      case 108: // l
        return this.#local(scope.first, scope.next);
      case 100: // d
        return localName(scope.next++);
      case 115: // s
        return this.vocabulary.strings.draw(this.dice);
      default:
        return NUMBERS[this.dice.skewedBelow(this.dice.skewedBelow(NUMBERS.length) + 1)] as string;
    }
  }

  #local(first: number, next: number): string {
    return localName(next - 1 - this.dice.below(Math.min(next - first, NEARBY_LOCALS)));
  }

  #variable({ first, next }: Scope): string {
    const kind = this.dice.below(10);
    if (kind < 6) return this.#local(first, next);
    if (kind < 7 && first > 0) return localName(this.dice.below(first));
    const back = this.dice.skewedBelow(Math.min(NEARBY_TOP_LEVEL_NAMES, this.position + 1));
    return this.topLevelNames[this.position - back] as string;
  }

  #property(): string {
    const slot = this.dice.below(4 * RECENT_PROPERTIES);
    if (slot < RECENT_PROPERTIES) return this.#recent[slot] as string;
    const name = this.vocabulary.properties.draw(this.dice);
    this.#recent[slot % RECENT_PROPERTIES] = name;
    return name;
  }
}
