import type { Random } from "./random.js";

const words = (text: string): string[] => text.trim().split(/\s+/);

const VERBS = words(`
  add apply build calculate check clear collect compare create decode dispatch emit encode ensure fetch find format
  get handle has initialize is load make map merge normalize on parse read register remove render resolve run select
  serialize set sort subscribe to transform update use validate wrap write`);

const NOUNS = words(`
  account action address anchor attribute batch body bounds buffer cache cell channel child client column config
  connection context cursor date descriptor dialog document draft edge element entry error event field file filter
  form frame group header history icon id image index input invoice item key label layout limit link list locale menu
  message metadata model name node notification offset option order page panel path payload permission plugin policy
  profile query queue range record request response role row rule schema scope selection session size slot snapshot
  source status store stream style tab table tag target task template text theme timer token transaction tree type url
  user value version view widget`);

/** Drawn evenly, so most names have two or three words and a few run long. */
const FURTHER_WORDS = [1, 1, 1, 1, 1, 2, 2, 2, 3, 4];

const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
const camelCase = (parts: string[]): string => parts.map((word, at) => (at === 0 ? word : capitalized(word))).join("");

/** Makes names like those of hand-written code, never the same twice. With two words or more, none is a keyword. */
export class Identifiers {
  readonly #random: Random;
  readonly #taken = new Set<string>();

  constructor(random: Random) {
    this.#random = random;
  }

  /** Such as `parseQueryToken`. */
  forFunction(): string {
    return this.#fresh(VERBS, camelCase);
  }

  /** Such as `sessionLimit`. */
  forValue(): string {
    return this.#fresh(NOUNS, camelCase);
  }

  /** Such as `InvoiceStore`. */
  forClass(): string {
    return this.#fresh(NOUNS, (parts) => parts.map(capitalized).join(""));
  }

  /** Such as `user-profile`. */
  forFile(): string {
    return this.#fresh(NOUNS, (parts) => parts.join("-"));
  }

  #fresh(firstWords: readonly string[], spell: (parts: string[]) => string): string {
    const parts = [this.#random.pick(firstWords)];
    const length = 1 + this.#random.pick(FURTHER_WORDS);
    while (parts.length < length || this.#taken.has(spell(parts))) parts.push(this.#random.pick(NOUNS));
    const name = spell(parts);
    this.#taken.add(name);
    return name;
  }
}
