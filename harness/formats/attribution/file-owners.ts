// Who owns what of a payload that stores files as they were.

import { type ByteRange, lengthOf, named } from "../../model/ranges.js";
import type { EmbeddedFile, FileTable } from "../payloads/embedded-file.js";
import { type Chunk, inputsOf } from "./chunks.js";
import { divideChunk } from "./divide.js";
import { mayBeBundle } from "./file-chunks.js";
import type { OwnerOptions, Owners } from "./index.js";
import { nameOwners, packageOf, ROW } from "./names.js";
import { type Column, Tally } from "./tally.js";

/** People write few files that are larger than this, or whose lines are longer on average. */
const WRITTEN = { mostBytes: 128 * 1024, longestLine: 500 };

const REMEDY = {
  bundle:
    "A script that may be a bundle does not say which files it was made of. " +
    "Bundle it with esbuild or Bun without minifying, or pass its source map or metafile.",
  compressed: "A compressed script that may be a bundle cannot be divided. Build without --compress to attribute it.",
  bytecode:
    "A script that may be a bundle is stored as bytecode alone, which cannot be divided. " +
    "Build with pkg's --public and --no-bytecode to attribute it.",
  snapshot: "A snapshot cannot be divided. Build without useSnapshot to attribute the main script.",
};

const hasEvidence = (chunk: Chunk): boolean => Boolean(chunk.commented ?? chunk.mapped ?? chunk.sizes);

function isMinified({ text }: Chunk): boolean {
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return text.length / lines > WRITTEN.longestLine;
}

/** Why a script without evidence cannot count as one of the program's own files. */
function doubtAbout(file: EmbeddedFile, chunk: Chunk | undefined, table: FileTable, hasPackages: boolean) {
  const stored = file.contents ?? file.bytecode;
  if (!stored || !mayBeBundle(file)) return undefined;
  // A program whose packages are not there as files may have them in any script that cannot be read.
  if (lengthOf(stored) <= WRITTEN.mostBytes && (chunk ? !isMinified(chunk) : hasPackages)) return undefined;
  if (!file.contents) return REMEDY.bytecode;
  return table.isCompressed ? REMEDY.compressed : REMEDY.bundle;
}

/** `chunks` are those of `readFileChunks`. */
export function ownersOfFiles(
  table: FileTable,
  chunks: readonly Chunk[],
  { by, nameInputs }: OwnerOptions,
): Owners & { names: Map<string, string> } {
  const paths = [...table.files.map(({ path }) => path), ...chunks.flatMap(inputsOf)];
  const names = by === "chunk" ? new Map<string, string>() : (nameInputs?.(paths) ?? nameOwners(paths, by));
  const chunkAt = new Map(chunks.map((chunk) => [chunk.index, chunk]));
  const hasPackages = table.files.some(({ kind, path }) => kind === "code" && packageOf(path) !== undefined);
  const tally = new Tally();
  const evidence = new Set(table.files.length > 0 ? ["file table"] : []);
  const remedies = new Set([table.problem, table.snapshot && REMEDY.snapshot]);
  const add = (name: string, column: Column, range?: ByteRange) => tally.addRanges(column, named(name, range));

  for (const [index, file] of table.files.entries()) {
    const chunk = chunkAt.get(index);
    let owner = by === "chunk" ? (chunk?.name ?? file.path) : (names.get(file.path) ?? ROW.unattributed);
    if (by !== "chunk" && chunk && hasEvidence(chunk)) {
      const division = divideChunk(chunk, names);
      tally.addSource(division);
      if (division.evidence) evidence.add(division.evidence);
      const owners = new Set(inputsOf(chunk).map((path) => names.get(path)));
      owner = (owners.size === 1 ? [...owners][0] : undefined) ?? ROW.wholeBundle;
    } else {
      const doubt = by === "package" ? doubtAbout(file, chunk, table, hasPackages) : undefined;
      if (doubt) owner = ROW.unattributed;
      remedies.add(doubt);
      add(owner, file.kind === "code" ? "sourceBytes" : "assetBytes", file.contents);
    }
    add(owner, file.kind === "code" ? "sourceBytes" : "assetBytes", file.transpiled);
    add(owner, "bytecodeBytes", file.bytecode);
  }
  const remedy = [...remedies].filter(Boolean).join(" ");
  const summary = { by, evidence: [...evidence], rows: tally.rows(), ...(remedy && { remedy }) };
  return { summary, ranges: tally.ranges(), names };
}
