import { LAYOUT_PAGE_BYTES } from "../../../../model/page-map.js";
import type { ByteRange } from "../../../../model/ranges.js";
import { ByteSet, type Reads } from "./reads.js";

export interface DepthRow {
  /** 0 is top-level code. */
  depth: number;
  blocks: number;
  /** What a decode reads for the blocks of this depth, and had not read for those above. */
  bytes: number;
  /** The distinct pages of the file that hold what a decode down to this depth reads. */
  pages: number;
}

/** Engines overflow their own stack on far less. */
export const MOST_DEPTH = 10_000;
const UNREAD = 0xffff;

/**
 * What a decode reads at each depth of nesting. Of variables' names, generation F reads those that lie within the block
 * or a child's record, G1 and G2 those of the block's scopes and of the scopes around each child, and G3 none.
 */
export class Depths implements Reads {
  private readonly blocks = new Float64Array(MOST_DEPTH + 1);
  private readonly bytes = new Float64Array(MOST_DEPTH + 1);
  private readonly bytesRead: ByteSet;
  private readonly firstPage: number;
  /** The least depth that reads each page. */
  private readonly pageDepths: Uint16Array;

  constructor(payload: ByteRange) {
    this.bytesRead = new ByteSet(payload);
    this.firstPage = Math.floor(payload.start / LAYOUT_PAGE_BYTES);
    this.pageDepths = new Uint16Array(Math.ceil(payload.end / LAYOUT_PAGE_BYTES) - this.firstPage).fill(UNREAD);
  }

  addBlock(depth: number): void {
    (this.blocks[depth] as number)++;
  }

  read(start: number, length: number, depth: number): void {
    (this.bytes[depth] as number) += this.bytesRead.add(start, length);
    const last = Math.floor((start + length - 1) / LAYOUT_PAGE_BYTES) - this.firstPage;
    for (let page = Math.floor(start / LAYOUT_PAGE_BYTES) - this.firstPage; page <= last; page++) {
      if (depth < (this.pageDepths[page] as number)) this.pageDepths[page] = depth;
    }
  }

  /** Loading a chunk reads its module records, which can start on the last page of a region of bytecode. */
  addSharedPages(regions: readonly ByteRange[], records: readonly ByteRange[]): void {
    const pageOf = (offset: number) => Math.floor(offset / LAYOUT_PAGE_BYTES) - this.firstPage;
    const loaded = new Set(records.map(({ start }) => pageOf(start)));
    for (const { end } of regions) if (loaded.has(pageOf(end - 1))) this.pageDepths[pageOf(end - 1)] = 0;
  }

  rows(): DepthRow[] {
    const newPages = new Uint32Array(UNREAD + 1);
    for (const depth of this.pageDepths) (newPages[depth] as number)++;
    const rows: DepthRow[] = [];
    let pages = 0;
    for (let depth = 0; this.blocks[depth]; depth++) {
      pages += newPages[depth] as number;
      rows.push({ depth, blocks: this.blocks[depth] as number, bytes: this.bytes[depth] as number, pages });
    }
    return rows;
  }
}
