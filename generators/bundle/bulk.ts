import type { Dice } from "./dice.js";
import { prepareGrammar, type Shape } from "./grammar.js";
import type { Output, Word } from "./output.js";
import { localName, type Vocabulary } from "./vocabulary.js";

/** Locals are numbered on from those of the enclosing function: this one's run from `first` up to `next`. */
export interface Scope {
  first: number;
  next: number;
}

const NUMBERS = 400;
/** Code mostly refers to what was declared near it. */
const NEARBY_TOP_LEVEL_NAMES = 300;
const NEARBY_LOCALS = 12;
const RECENT_PROPERTIES = 8;

/** Writes the code that is compiled and decoded but never runs. */
export class Bulk {
  /** The top-level function being written. */
  position = 0;
  readonly #grammar: Shape[][];
  readonly #recent: Word[];
  readonly #numbers: Word[];
  readonly #topLevelNames: Word[];
  readonly #localNames: Word[] = [];

  constructor(
    private readonly output: Output,
    private readonly dice: Dice,
    private readonly vocabulary: Vocabulary,
    topLevelNames: readonly string[],
  ) {
    this.#grammar = prepareGrammar(output);
    this.#numbers = Array.from({ length: NUMBERS }, (_, number) => output.prepare(String(number)));
    this.#topLevelNames = topLevelNames.map((name) => output.prepare(name));
    this.#recent = Array.from({ length: RECENT_PROPERTIES }, () => vocabulary.properties.draw(dice));
  }

  /** Once the output is `end` bytes long, every open rule takes its shortest way out. */
  write(rule: number, scope: Scope, end: number): void {
    const { output } = this;
    const shapes = this.#grammar[rule] as Shape[];
    let shape = output.length < end ? shapes[this.dice.below(shapes.length)] : shapes[0];
    for (; shape !== undefined; shape = shape.rest) {
      output.copy(shape.text);
      // Lower case starts at 97.
      if (shape.hole >= 97) output.copy(this.#word(shape.hole, scope));
      else if (shape.hole > 0) this.write(shape.hole, scope, end);
    }
  }

  #word(hole: number, scope: Scope): Word {
    switch (hole) {
      case 118: // v
        return this.#variable(scope);
      case 112: // p
        return this.#property();
      case 108: // l
        return this.#local(scope.first, scope.next);
      case 100: // d
        return this.#localName(scope.next++);
      case 115: // s
        return this.vocabulary.strings.draw(this.dice);
      default:
        return this.#numbers[this.dice.skewedBelow(this.dice.skewedBelow(NUMBERS) + 1)] as Word;
    }
  }

  #localName(index: number): Word {
    const names = this.#localNames;
    while (names.length <= index) names.push(this.output.prepare(localName(names.length)));
    return names[index] as Word;
  }

  #local(first: number, next: number): Word {
    return this.#localName(next - 1 - this.dice.below(Math.min(next - first, NEARBY_LOCALS)));
  }

  #variable({ first, next }: Scope): Word {
    const kind = this.dice.below(10);
    if (kind < 6) return this.#local(first, next);
    if (kind < 7 && first > 0) return this.#localName(this.dice.below(first));
    const back = this.dice.skewedBelow(Math.min(NEARBY_TOP_LEVEL_NAMES, this.position + 1));
    return this.#topLevelNames[this.position - back] as Word;
  }

  #property(): Word {
    const slot = this.dice.below(4 * RECENT_PROPERTIES);
    if (slot < RECENT_PROPERTIES) return this.#recent[slot] as Word;
    const name = this.vocabulary.properties.draw(this.dice);
    this.#recent[slot % RECENT_PROPERTIES] = name;
    return name;
  }
}
