import type { ByteRange } from "../../../../model/ranges.js";
import { ascendingOrder, Column } from "./columns.js";

export const PART = {
  header: 0,
  "block-records": 1,
  "function-records": 2,
  instructions: 3,
  metadata: 4,
  constants: 5,
  identifiers: 6,
  "child-pointers": 7,
  "expression-info": 8,
  strings: 9,
  /** The engine's share of the string table and of an ordered payload. */
  "internal-modules": 10,
  /** Alignment, tables of scopes, exceptions and switches, and in generation F array literals and regular expressions. */
  "not-reached": 11,
} as const;
export const PART_NAMES = Object.keys(PART);

/** The two owners that every ledger starts with. */
export const OWNER = { nobody: 0, engine: 1 };
/** Stands for the owner of the bytes before: a shared record lies with the function that wrote it first. */
export const NEIGHBOUR = 0xffffffff;

export type RangeVisitor = (start: number, end: number, part: string, module: number, sourceOffset: number) => void;

/** Which part each byte is and whose, as a walk finds out. Takes and gives file offsets. */
export class Ledger {
  private readonly starts = new Column();
  private readonly lengths = new Column();
  private readonly parts = new Column();
  private readonly owners = new Column();
  private readonly modules = new Column();
  private readonly sourceOffsets = new Column();
  private order?: Uint32Array;

  /** Offsets in the payload, which starts at `base`, fit in 32 bits. */
  constructor(private readonly base: number) {
    this.addOwner(-1, -1);
    this.addOwner(-1, -1);
  }

  addOwner(module: number, sourceOffset: number): number {
    this.modules.push(module);
    this.sourceOffsets.push(sourceOffset);
    return this.modules.length - 1;
  }

  moduleOf(owner: number): number {
    return this.modules.get(owner) | 0;
  }

  sourceOffsetOf(owner: number): number {
    return this.sourceOffsets.get(owner) | 0;
  }

  /** A length of 0 claims everything up to the next claim. */
  claim(start: number, length: number, part: number, owner: number): void {
    this.starts.push(start - this.base);
    this.lengths.push(length);
    this.parts.push(part);
    this.owners.push(owner);
  }

  /**
   * Covers `regions`, which are sorted and disjoint. The encoder writes what hangs off a record directly after it, so
   * bytes that nothing claims go to the owner of the record before them.
   */
  sweep(regions: readonly ByteRange[], visit: (start: number, end: number, part: number, owner: number) => void): void {
    this.order ??= ascendingOrder(this.starts);
    let rank = 0;
    for (const region of regions) {
      let position = region.start;
      let owner = OWNER.nobody;
      let gapPart: number = PART["not-reached"];
      const advance = (end: number, part: number) => {
        if (end <= position) return;
        visit(position, end, owner === OWNER.engine ? PART["internal-modules"] : part, owner);
        position = end;
      };
      for (; rank < this.order.length; rank++) {
        const index = this.order[rank] as number;
        const start = this.base + this.starts.get(index);
        if (start >= region.end) break;
        if (start < region.start) continue;
        advance(start, gapPart);
        const length = this.lengths.get(index);
        if (this.owners.get(index) !== NEIGHBOUR) owner = this.owners.get(index);
        gapPart = length === 0 ? this.parts.get(index) : PART["not-reached"];
        advance(Math.min(start + length, region.end), this.parts.get(index));
      }
      advance(region.end, gapPart);
    }
  }
}
