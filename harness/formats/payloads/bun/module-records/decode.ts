import { type ByteRange, lengthOf } from "../../../../model/ranges.js";
import { type ByteSource, FormatError } from "../../../byte-source.js";
import { Reader } from "../../../reader.js";
import type { BunPayload } from "../payload.js";
import { decodeGraph } from "./graph.js";
import { type ChunkRecords, stringsOf } from "./model.js";
import { readNameTable } from "./name-table.js";
import { type Dialect, decodeSelfContained } from "./self-contained.js";
import { decodeTagged, namesById } from "./tagged.js";

export type StoredForm =
  | "self-contained, with declarations"
  | "self-contained"
  | "tagged, shared table"
  | "tagged, table of slots"
  | "prelinked graph";

export interface DecodedRecords {
  form: StoredForm;
  chunks: ChunkRecords[];
  bodyBytes: number;
  tableBytes: number;
  /** Table entries that no request, import or export uses, such as the bundler's placeholders for chunk paths. */
  unusedStrings: string[];
  /** In the bytecode string table, the text of names is in neither `bodyBytes` nor `tableBytes`. */
  nameText: "module records" | "bytecode string table";
}

const MOST_BYTES = 64 * 2 ** 20;
const BODY = "a chunk's module info";

export const sumOf = <Item>(items: readonly Item[], amount: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + amount(item), 0);

function unusedBy(chunks: readonly ChunkRecords[], strings: readonly string[]): string[] {
  const used = new Set(stringsOf(chunks));
  return strings.filter((text) => !used.has(text));
}

function decodeDialect(source: ByteSource, bodies: ByteRange[], dialect: Dialect): DecodedRecords {
  const decoded = bodies.map((range) => decodeSelfContained(new Reader(source, range, BODY), dialect));
  const tableBytes = sumOf(decoded, (one) => one.tableBytes);
  return {
    form: dialect === "1.3" ? "self-contained, with declarations" : "self-contained",
    chunks: decoded.map(({ chunk }) => chunk),
    bodyBytes: sumOf(bodies, lengthOf) - tableBytes,
    tableBytes,
    unusedStrings: decoded.flatMap(({ chunk, strings }) => unusedBy([chunk], strings)),
    nameText: "module records",
  };
}

/** Nothing marks the dialect, so it is the one that every chunk fits. */
function decodeEitherDialect(source: ByteSource, bodies: ByteRange[]): DecodedRecords {
  let furthest: FormatError | undefined;
  for (const dialect of ["1.4", "1.3"] as const) {
    try {
      return decodeDialect(source, bodies, dialect);
    } catch (error) {
      if (!(error instanceof FormatError)) throw error;
      if (!furthest || error.offset > furthest.offset) furthest = error;
    }
  }
  throw furthest;
}

/** Null where the build has no records: only ES modules with bytecode have them. */
export function decodeModuleRecords(source: ByteSource, bun: BunPayload): DecodedRecords | null {
  const { graph, nameTable, stringTable } = bun;
  const bodies = bun.modules.flatMap(({ moduleInfo }) => moduleInfo ?? []);
  const stored = graph ? [graph.range, ...bodies] : bodies;
  if (!stored[0]) return null;
  const bodyBytes = sumOf(stored, lengthOf);
  const tableBytes = nameTable ? lengthOf(nameTable) : 0;
  if (bodyBytes + tableBytes > MOST_BYTES) {
    throw new FormatError(`the module records are over the limit of ${MOST_BYTES} bytes`, stored[0].start);
  }
  if (!nameTable) {
    if (graph) throw new FormatError("the module graph has no name table", graph.range.start);
    return decodeEitherDialect(source, bodies);
  }

  const { strings, holds } = readNameTable(source, nameTable, stringTable);
  const names = namesById(strings);
  const linked = graph ? decodeGraph(new Reader(source, graph.range, "the module graph"), strings) : [];
  if (graph && linked.length !== graph.moduleIndexes.length) {
    throw new FormatError("the module graph does not match the module table", graph.range.start);
  }
  const chunks = [...linked, ...bodies.map((range) => decodeTagged(new Reader(source, range, BODY), names))];
  return {
    form: graph ? "prelinked graph" : holds === "text" ? "tagged, shared table" : "tagged, table of slots",
    chunks,
    bodyBytes,
    tableBytes,
    unusedStrings: unusedBy(chunks, strings),
    nameText: holds === "text" ? "module records" : "bytecode string table",
  };
}
