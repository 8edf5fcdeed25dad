/** ASCII text, gathered as bytes: joining millions of short strings costs several times more. */
export class Output {
  #buffer = new Uint8Array(1 << 16);
  #used = 0;
  #taken = 0;

  /** All bytes so far, taken or not. */
  get length(): number {
    return this.#taken + this.#used;
  }

  get waiting(): number {
    return this.#used;
  }

  write(text: string): void {
    const { length } = text;
    const start = this.#used;
    if (start + length > this.#buffer.length) this.#grow(start + length);
    const buffer = this.#buffer;
    for (let at = 0; at < length; at++) buffer[start + at] = text.charCodeAt(at);
    this.#used = start + length;
  }

  take(): Uint8Array {
    const bytes = this.#buffer.slice(0, this.#used);
    this.#taken += this.#used;
    this.#used = 0;
    return bytes;
  }

  #grow(needed: number): void {
    const larger = new Uint8Array(2 * needed);
    larger.set(this.#buffer);
    this.#buffer = larger;
  }
}
