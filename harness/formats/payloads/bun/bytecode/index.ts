import { LAYOUT_METHOD } from "../../../../model/page-map.js";
import { byStart, lengthOf } from "../../../../model/ranges.js";
import type { ByteSource } from "../../../byte-source.js";
import type { BunPayload } from "../payload.js";
import { type DepthRow, Depths } from "./depths.js";
import type { Generation } from "./header.js";
import { OWNER, PART, PART_NAMES, type RangeVisitor } from "./ledger.js";
import { Pieces } from "./pieces.js";

export type { DepthRow, Generation, RangeVisitor };

/** Counts leave out the engine's internal modules. */
export interface BytecodeSummary {
  generation: Generation;
  /** Function records, with or without a body. */
  functions: number;
  /** Compiled bodies, and the top-level code of each module. From 1.4.3 Bun's `BUN_BYTECODE_DIGEST_OUT` has this count. */
  blocks: number;
  /** The `payload.bytecode.*` regions. */
  bytes: number;
  /** Of the modules that have bytecode, as stored. */
  sourceBytes: number;
  bytesPerSourceByte: number;
  /** Block records and function records, over `functions`; 0 without functions. */
  recordBytesPerFunction: number;
  /** Those that are not empty. They sum to `bytes`. */
  parts: { name: string; bytes: number }[];
  strings: { records: number; duplicates: number; duplicateShare: number };
  depths: DepthRow[];
  /** Of `bytes` and `pages` in `depths`. */
  depthMethod: number;
}

export interface BytecodeWalk {
  summary: BytecodeSummary;
  /**
   * Sorted, disjoint file ranges that together are the `payload.bytecode.*` regions. `module` is an index in
   * `bun.modules`, or -1. `sourceOffset` is the character of its source at which the owning function starts, or -1.
   */
  forEachRange(visit: RangeVisitor): void;
}

/** Follows every record of a payload's bytecode. Null if it has none; `FormatError` if it is unknown or damaged. */
export function walkBytecode(source: ByteSource, bun: BunPayload): BytecodeWalk | null {
  const compiled = bun.modules.filter(({ bytecode }) => bytecode);
  if (compiled.length === 0) return null;
  const reads = new Depths(bun.range);
  const pieces = new Pieces(source, bun, reads);
  for (const piece of pieces.all) {
    const { walker, entries } = pieces.open(piece);
    walker.walk(entries);
  }
  pieces.table?.settle();

  const { findings } = pieces;
  const { ledger } = findings;
  const tableRanges = bun.stringTable ? [bun.stringTable] : [];
  const ofProgram = pieces.all.filter(({ entries }) => entries.some(({ owner }) => owner !== OWNER.engine));
  const regions = [...ofProgram.map(({ range }) => range), ...tableRanges].sort(byStart);
  const sizes = new Float64Array(PART_NAMES.length);
  ledger.sweep(regions, (start, end, part) => {
    (sizes[part] as number) += end - start;
  });
  const { functions } = findings;
  const records = [bun.nameTable, ...compiled.map(({ moduleInfo }) => moduleInfo)].flatMap((range) => range ?? []);
  reads.addSharedPages(regions, records);
  const depths = reads.rows();
  const bytes = regions.reduce((sum, range) => sum + lengthOf(range), 0);
  const sourceBytes = compiled.reduce((sum, { contents }) => sum + (contents ? lengthOf(contents) : 0), 0);
  const recordBytes = (sizes[PART["block-records"]] as number) + (sizes[PART["function-records"]] as number);
  return {
    summary: {
      generation: pieces.generation as Generation,
      functions,
      blocks: depths.reduce((sum, { blocks }) => sum + blocks, 0),
      bytes,
      sourceBytes,
      bytesPerSourceByte: sourceBytes && bytes / sourceBytes,
      recordBytesPerFunction: functions && recordBytes / functions,
      parts: PART_NAMES.map((name, part) => ({ name, bytes: sizes[part] as number })).filter((part) => part.bytes > 0),
      strings: findings.strings.count(),
      depths,
      depthMethod: LAYOUT_METHOD,
    },
    forEachRange: (visit) =>
      ledger.sweep(regions, (start, end, part, owner) =>
        visit(start, end, PART_NAMES[part] as string, ledger.moduleOf(owner), ledger.sourceOffsetOf(owner)),
      ),
  };
}
