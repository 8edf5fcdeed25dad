import type { ByteRange } from "../model/ranges.js";

/** Random access to a file's bytes, so that a parser reads only the ranges it needs. */
export interface ByteSource {
  readonly size: number;
  /** Exactly `length` bytes. Parsers check the range against `size` first. */
  read(offset: number, length: number): Uint8Array;
}

export function bytesInMemory(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

/** A part of `source` as a file of its own. */
export function partOf(source: ByteSource, { start, end }: ByteRange): ByteSource {
  return { size: end - start, read: (offset, length) => source.read(start + offset, length) };
}

/** The only error that a parser throws, whatever the bytes. */
export class FormatError extends Error {
  readonly offset: number;

  /** A fault of the whole file is given no `place`: its message names none, and its `offset` is 0. */
  constructor(
    readonly problem: string,
    place?: number,
  ) {
    super(place === undefined ? problem : `${problem} (at offset ${place})`);
    this.offset = place ?? 0;
  }
}

/** A structure that is not damaged as far as we can tell, but of a version that we do not know. */
export class LaterFormatError extends FormatError {}
