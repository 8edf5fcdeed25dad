import { type ByteSource, FormatError } from "../../../byte-source.js";
import type { BunPayload } from "../payload.js";
import { textBytes } from "./bytes.js";
import { type DecodedRecords, decodeModuleRecords, sumOf } from "./decode.js";
import { type ChunkRecords, type RecordKind, stringsOf } from "./model.js";
import { encodeTextTable } from "./name-table.js";
import { encodeSelfContained } from "./self-contained.js";
import { taggedEncoder } from "./tagged.js";

export interface ModuleRecordsSummary extends Omit<DecodedRecords, "chunks" | "unusedStrings"> {
  /** Chunks that have records. */
  modules: number;
  requests: number;
  imports: number;
  exports: number;
  /** `export *` statements, which name nothing and so are not in `exports` or `names`. */
  starExports: number;
  /** `imports` + `exports`: the metric `count.names`. */
  names: number;
  /** Bodies and table over `names`; null without names. See `nameText` for what it leaves out. */
  bytesPerName: number | null;
  /** The UTF-8 text of the distinct names and specifiers. */
  distinctStringBytes: number;
  /** Table entries that no request, import or export uses. Re-encoding leaves them out. */
  unusedStrings: number;
  /** Their text as UTF-8, without their lengths or offsets. */
  unusedStringBytes: number;
  /** If each chunk kept the text that it uses, the share of all that text that would repeat another chunk's. */
  repeatedStringShare: number;
}

export interface Reencoding {
  form: "self-contained" | "tagged, a table per chunk" | "tagged, shared table";
  bodyBytes: number;
  tableBytes: number;
  bytes: number;
}

/** A small file whose chunks all use one long name would otherwise take unbounded time. */
const MOST_CHARACTERS = 2 ** 28;

function withOwnStrings(chunks: readonly ChunkRecords[], bun: BunPayload) {
  const own = chunks.map((chunk) => ({ chunk, strings: stringsOf([chunk]) }));
  if (sumOf(own, ({ strings }) => sumOf(strings, (text) => text.length)) > MOST_CHARACTERS) {
    const problem = `the names that the chunks use are over the limit of ${MOST_CHARACTERS} characters`;
    throw new FormatError(problem, (bun.nameTable ?? bun.range).start);
  }
  return own;
}

/** Null where the build has no module records. */
export function summarizeModuleRecords(source: ByteSource, bun: BunPayload): ModuleRecordsSummary | null {
  const decoded = decodeModuleRecords(source, bun);
  if (!decoded) return null;
  const { chunks, unusedStrings, ...stored } = decoded;
  const count = (matches: (kind: RecordKind) => boolean) =>
    sumOf(chunks, ({ records }) => sumOf(records, ({ kind }) => Number(matches(kind))));
  const imports = count((kind) => kind.startsWith("import"));
  const starExports = count((kind) => kind === "export-star");
  const names = count((kind) => kind !== "export-star");
  const usedStringBytes = sumOf(withOwnStrings(chunks, bun), ({ strings }) => sumOf(strings, textBytes));
  const distinctStringBytes = sumOf(stringsOf(chunks), textBytes);
  return {
    ...stored,
    modules: chunks.length,
    requests: sumOf(chunks, ({ requests }) => requests.length),
    imports,
    exports: names - imports,
    starExports,
    names,
    bytesPerName: names === 0 ? null : (stored.bodyBytes + stored.tableBytes) / names,
    distinctStringBytes,
    unusedStrings: unusedStrings.length,
    unusedStringBytes: sumOf(unusedStrings, textBytes),
    repeatedStringShare: usedStringBytes === 0 ? 0 : 1 - distinctStringBytes / usedStringBytes,
  };
}

/**
 * What this build's own records take in each form, with the text of names always counted. Unused strings, such as the
 * bundler's placeholders for paths, would pass for an effect of the form: `routes-100` on 1.4.0 has 315,723 B of them.
 */
export function reencodeModuleRecords(source: ByteSource, bun: BunPayload): Reencoding[] | null {
  const chunks = decodeModuleRecords(source, bun)?.chunks;
  if (!chunks) return null;
  const own = withOwnStrings(chunks, bun);
  const sized = (form: Reencoding["form"], bodyBytes: number, tableBytes: number): Reencoding => ({
    form,
    bodyBytes,
    tableBytes,
    bytes: bodyBytes + tableBytes,
  });
  const selfContained = own.map(({ chunk, strings }) => encodeSelfContained(chunk, strings));
  const shared = stringsOf(chunks);
  const encodeShared = taggedEncoder(shared);
  return [
    sized(
      "self-contained",
      sumOf(selfContained, ({ body }) => body.length),
      sumOf(selfContained, ({ table }) => table.length),
    ),
    sized(
      "tagged, a table per chunk",
      sumOf(own, ({ chunk, strings }) => taggedEncoder(strings)(chunk).length),
      sumOf(own, ({ strings }) => encodeTextTable(strings).length),
    ),
    sized(
      "tagged, shared table",
      sumOf(chunks, (chunk) => encodeShared(chunk).length),
      encodeTextTable(shared).length,
    ),
  ];
}
