/** Gives each distinct reason one note, however many cells share it. */
export class Footnotes {
  readonly #numbers = new Map<string, number>();
  readonly #folded = new Map<string, Set<string>>();

  /** The mark that sends a reader from a cell to `reason`. */
  mark(reason: string): string {
    const number = this.#numbers.get(reason) ?? this.#numbers.size + 1;
    this.#numbers.set(reason, number);
    return `(${number})`;
  }

  /** Names a metric in the note on `reason`, in place of a row that would hold no value. */
  fold(reason: string, metric: string): void {
    this.#folded.set(reason, (this.#folded.get(reason) ?? new Set<string>()).add(metric));
  }

  lines(): string[] {
    return [...new Set([...this.#numbers.keys(), ...this.#folded.keys()])].map((reason) => {
      const mark = this.#numbers.has(reason) ? `${this.mark(reason)} ` : "";
      const sentence = reason
        .trim()
        .replace(/\s*\n\s*/g, " ")
        .replace(/[^.!?]$/, "$&.");
      const folded = this.#folded.get(reason);
      if (!folded) return mark + sentence;
      const metrics = [...folded].join(", ");
      return mark ? `${mark}${sentence} Also n/a: ${metrics}.` : `n/a for ${metrics}: ${sentence}`;
    });
  }
}
