import { createHash } from "node:crypto";
import type { FunctionRun, NeededPage, NeededPages, TouchedPages } from "../../../../model/needed.js";
import { type ByteRange, lengthOf } from "../../../../model/ranges.js";
import type { ByteSource } from "../../../byte-source.js";
import type { BunModule } from "../modules.js";
import type { BunPayload } from "../payload.js";
import { Pieces } from "./pieces.js";
import { ByteSet, type Reads } from "./reads.js";
import type { Body, Walker } from "./walker.js";

/** A block as JavaScriptCore names it when it first runs. It gives no place, only a hash of the text. */
export interface RanBlock {
  name: string;
  hash: number;
  /** The bytes of its instructions, if all were of the narrowest form. */
  cost: number;
}

/** A class without a constructor gets one from a text of the engine's own, in which it follows `(function `. */
const DEFAULT_CONSTRUCTORS = { start: 10, texts: ["() { }", "(...args) { super(...args); }"] };

/** `own` is the program's text at the body's place, which for a default constructor is no function. */
function defaultConstructor({ start, length, isForNew }: Body, own: string): string | undefined {
  if (!isForNew || start !== DEFAULT_CONSTRUCTORS.start || /^\(.*\}$/s.test(own)) return undefined;
  return DEFAULT_CONSTRUCTORS.texts.find((text) => text.length === length);
}

/** JavaScriptCore's `CodeBlockHash`. */
function hashOf(text: string, isForNew: boolean): number {
  const word = createHash("sha1").update(text).digest().readUInt32LE(0);
  return ((word < 2 ? word + 0x2d5a93d0 : word) ^ Number(isForNew)) >>> 0;
}

function textOf(source: ByteSource, { contents, encoding }: BunModule): string {
  if (!contents) return "";
  const { buffer, byteOffset, length } = source.read(contents.start, lengthOf(contents));
  return Buffer.from(buffer, byteOffset, length).toString(encoding === "binary" || !encoding ? "utf8" : encoding);
}

/** The bytes read on each touched page. What lies on other pages was left in the file, as a long string can be. */
class PageReads implements Reads {
  readonly pages = new Map<number, NeededPage>();
  private readonly bytesRead: ByteSet;

  constructor(
    payload: ByteRange,
    private readonly touched: TouchedPages,
  ) {
    this.bytesRead = new ByteSet(payload);
  }

  addBlock(): void {}

  read(start: number, length: number, step: number): void {
    const { pageBytes, pages } = this.touched;
    for (let at = start, end = start + length; at < end; ) {
      const page = Math.floor(at / pageBytes);
      const count = Math.min(end, (page + 1) * pageBytes) - at;
      if (pages.has(page)) {
        const needed = this.pages.get(page) ?? { bytes: 0, firstReader: step };
        this.pages.set(page, needed);
        needed.bytes += this.bytesRead.add(at, count);
        needed.firstReader = Math.min(needed.firstReader, step);
      }
      at += count;
    }
  }
}

interface Candidate {
  place: Omit<FunctionRun, "name">;
  decode(step: number): void;
}

/** Blocks that may run next. Several can have one text, as do all initialisers of class fields in one function. */
class Candidates {
  /** By hash, then by the bytes of their instructions. */
  private readonly byHash = new Map<number, Map<number, Candidate[]>>();

  add(hash: number, instructionBytes: number, candidate: Candidate): void {
    const bySize = this.byHash.get(hash) ?? new Map<number, Candidate[]>();
    const alike = bySize.get(instructionBytes) ?? [];
    this.byHash.set(hash, bySize.set(instructionBytes, alike));
    alike.push(candidate);
  }

  take({ hash, cost }: RanBlock): Candidate | undefined {
    const bySize = this.byHash.get(hash);
    if (!bySize?.size) return undefined;
    const size = [...bySize.keys()].reduce((best, one) => (Math.abs(one - cost) < Math.abs(best - cost) ? one : best));
    const alike = bySize.get(size) ?? [];
    if (alike.length === 1) bySize.delete(size);
    return alike.shift();
  }
}

/**
 * Decodes the blocks that ran, in their order, as the engine did. A block is a candidate once its parent has run, and
 * only if the run touched it. Blocks that are not in the bytecode, such as the engine's own, match none.
 * Nor do those that the engine compiled from source: a plain function called with `new`, or on Bun 1.4.0 a class's
 * constructor. Blocks of one text are told apart by their parent, size and pages; past that, one stands for another.
 */
export function replayRun(
  source: ByteSource,
  bun: BunPayload,
  ran: Iterable<RanBlock>,
  touched: TouchedPages,
): NeededPages {
  const reads = new PageReads(bun.range, touched);
  const pieces = new Pieces(source, bun, reads);
  const { ledger } = pieces.findings;
  const candidates = new Candidates();
  const isTouched = (offset: number) => touched.pages.has(Math.floor(offset / touched.pageBytes));

  const offer = (bodies: Body[], within: { walker: Walker; start: number; chunk: string; text: string }) => {
    const { walker, start, chunk, text } = within;
    for (const body of bodies.filter(({ at }) => isTouched(start + at))) {
      const offset = Math.max(0, ledger.sourceOffsetOf(body.owner));
      const own = text.slice(offset, offset + body.length);
      const builtIn = defaultConstructor(body, own);
      candidates.add(hashOf(builtIn ?? own, body.isForNew), walker.instructionBytes(body), {
        place: { chunk, offset: builtIn ? offset - body.start : offset },
        decode: (step) => offer(walker.decodeBody(body, step), within),
      });
    }
  };

  for (const piece of pieces.all) {
    const modules = piece.entries.map(({ start, owner }) =>
      isTouched(start) ? bun.modules[ledger.moduleOf(owner)] : undefined,
    );
    if (!modules.some(Boolean)) continue;
    const { walker, entries } = pieces.open(piece);
    for (const [index, entry] of entries.entries()) {
      const module = modules[index];
      if (!module) continue;
      const within = { walker, start: piece.range.start, chunk: module.name, text: textOf(source, module) };
      candidates.add(hashOf(within.text, false), 0, {
        place: { chunk: module.name, offset: null },
        decode: (step) => offer(walker.decodeEntry(entry, step), within),
      });
    }
  }

  const functions: FunctionRun[] = [];
  for (const block of ran) {
    const candidate = candidates.take(block);
    if (!candidate) continue;
    candidate.decode(functions.length);
    functions.push({ name: candidate.place.offset === null ? "" : block.name, ...candidate.place });
  }
  pieces.table?.settle();
  return { functions, pages: reads.pages };
}
