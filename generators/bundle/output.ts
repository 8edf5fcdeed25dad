/** A text of under 128 characters that an `Output` keeps ready: its place there times 128, plus its length. */
export type Word = number;

function withRoom(view: DataView, bytes: number): DataView {
  const larger = new Uint8Array(2 * bytes);
  larger.set(new Uint8Array(view.buffer));
  return new DataView(larger.buffer);
}

function encode(text: string, view: DataView, start: number): void {
  for (let at = 0; at < text.length; at++) view.setUint8(start + at, text.charCodeAt(at));
}

/** Words are copied four bytes at a time, which can run this far past their end. */
const SLACK = 4;

/** ASCII text, gathered as bytes: joining millions of short strings costs several times more. */
export class Output {
  #buffer: DataView = new DataView(new ArrayBuffer(0));
  #capacity = 0;
  #used = 0;
  #taken = 0;
  #words: DataView = new DataView(new ArrayBuffer(0));
  #wordBytes = 0;

  /** All bytes so far, taken or not. */
  get length(): number {
    return this.#taken + this.#used;
  }

  get waiting(): number {
    return this.#used;
  }

  /** For a text that will be written often. All of them together can take 16 MiB; bundle-100mb needs about 9. */
  prepare(text: string): Word {
    const start = this.#wordBytes;
    this.#wordBytes += text.length;
    if (this.#wordBytes + SLACK > this.#words.byteLength) this.#words = withRoom(this.#words, this.#wordBytes + SLACK);
    encode(text, this.#words, start);
    return start * 128 + text.length;
  }

  copy(word: Word): void {
    const length = word & 127;
    const from = word >> 7;
    const start = this.#reserve(length);
    for (let at = 0; at < length; at += 4)
      this.#buffer.setInt32(start + at, this.#words.getInt32(from + at, true), true);
  }

  write(text: string): void {
    const start = this.#reserve(text.length);
    encode(text, this.#buffer, start);
  }

  take(): Uint8Array {
    const bytes = new Uint8Array(this.#buffer.buffer.slice(0, this.#used));
    this.#taken += this.#used;
    this.#used = 0;
    return bytes;
  }

  #reserve(bytes: number): number {
    const start = this.#used;
    this.#used += bytes;
    if (this.#used + SLACK > this.#capacity) {
      this.#buffer = withRoom(this.#buffer, this.#used + SLACK);
      this.#capacity = this.#buffer.byteLength;
    }
    return start;
  }
}
