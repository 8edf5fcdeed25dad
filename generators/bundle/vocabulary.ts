import { Identifiers } from "../identifiers.js";
import { Random } from "../random.js";
import { type Dice, weighted } from "./dice.js";
import type { Output, Word } from "./output.js";

const LOWER = "etnrisoaulcfdphmgybvxkwjqz";
/** No global that the bundle uses starts with one of these, and no keyword does. */
const UPPER = "BCDFGHKLPQRTUVWXYZ";
const FOLLOWING = `${LOWER}${LOWER.toUpperCase()}0123456789`;

function shortName(index: number, first: string, second: string): string {
  let name = first.charAt(index % first.length);
  let letters = second;
  for (let rest = Math.floor(index / first.length); rest > 0; letters = FOLLOWING) {
    name += letters.charAt((rest - 1) % letters.length);
    rest = Math.floor((rest - 1) / letters.length);
  }
  return name;
}

export const topLevelName = (index: number): string => shortName(index, UPPER, FOLLOWING);

const localNames: string[] = [];

/** The second character is never in lower case, which rules out keywords. */
export function localName(index: number): string {
  while (localNames.length <= index) localNames.push(shortName(localNames.length, LOWER, FOLLOWING.slice(26)));
  return localNames[index] as string;
}

/** Words by rank, drawn so that the commonest 10, 100, 1,000 and so on take given shares of the uses. */
class RankedWords {
  readonly #bands: Int32Array[];

  constructor(words: Int32Array, shares: readonly number[]) {
    const last = shares.length - 1;
    const band = (at: number) => words.subarray(at === 0 ? 0 : 10 ** at, at === last ? undefined : 10 ** (at + 1));
    this.#bands = weighted(shares.map((share, at) => [share, band(at)] as const).filter(([, some]) => some.length > 0));
  }

  draw(dice: Dice): Word {
    const band = this.#bands[dice.below(this.#bands.length)] as Int32Array;
    return band[dice.below(band.length)] as Word;
  }
}

/** Of libs-12, which has 22,261 property names and 19,385 strings that occur more than once. */
const PROPERTIES_PER_MB = 2100;
const REPEATED_STRINGS_PER_MB = 1700;
const PROPERTY_SHARES = [19, 25, 28, 20, 8];
const STRING_SHARES = [8, 14, 30, 34, 14];

const STEMS = 2000;

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** Shortest first. Past the stems a word is two of them joined, which is far quicker than making up another. */
function wordList(count: number, makeStem: () => string, join: (stem: string, ending: string) => string): string[] {
  const stems = Array.from({ length: STEMS }, makeStem).sort((one, other) => one.length - other.length);
  const words = stems.slice(0, count);
  for (let rank = STEMS; rank < count; rank++) {
    words.push(join(stems[rank % STEMS] as string, stems[Math.floor(rank / STEMS)] as string));
  }
  return words;
}

/** The property names and strings of a bundle. As in real code, the common ones are the short ones. */
export class Vocabulary {
  readonly properties: RankedWords;
  readonly strings: RankedWords;

  constructor(seed: number, bytes: number, output: Output) {
    const prepared = (words: string[]) => new Int32Array(words.map((word) => output.prepare(word)));
    const names = new Identifiers(new Random(seed));
    const megabytes = bytes / 1e6;
    const camelCase = (stem: string, ending: string) => stem + capitalized(ending);
    const dotted = (stem: string, ending: string) => `${stem}.${ending}`;
    const properties = wordList(PROPERTIES_PER_MB * megabytes, () => names.forValue(), camelCase);
    const strings = wordList(REPEATED_STRINGS_PER_MB * megabytes, () => names.forFile(), dotted);
    this.properties = new RankedWords(prepared(properties), PROPERTY_SHARES);
    this.strings = new RankedWords(prepared(strings), STRING_SHARES);
  }
}
