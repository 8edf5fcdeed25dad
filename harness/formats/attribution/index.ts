import { lengthOf, type NamedRange } from "../../model/ranges.js";
import type { ByteSource } from "../byte-source.js";
import type { Layout } from "../layout.js";
import type { BytecodeWalk } from "../payloads/bun/bytecode/index.js";
import { fileTableOf } from "../payloads/embedded-file.js";
import { type Chunk, inputsOf, readChunks } from "./chunks.js";
import { type Division, divideChunk, wholeChunk } from "./divide.js";
import { readFileChunks } from "./file-chunks.js";
import { ownersOfFiles } from "./file-owners.js";
import { applyMapFile } from "./map-file.js";
import { applyMetafile } from "./metafile.js";
import { nameOwners, type OwnerKind, ROW } from "./names.js";
import { append, type OwnerRow, Tally } from "./tally.js";

export type { OwnerKind, OwnerRow };

export interface OwnersSummary {
  by: OwnerKind;
  /** What the attribution rests on: "module table", "file table", "path comments", "source map", "metafile". */
  evidence: string[];
  /** Largest first. They sum to the regions of `isOwnedRegion`. */
  rows: OwnerRow[];
  /** How to build so that the rest can be attributed. */
  remedy?: string;
}

export interface Owners {
  summary: OwnersSummary;
  /**
   * Sorted and disjoint; together the regions of `isOwnedRegion`. A metafile gives sizes but no places, so source
   * that only a metafile divides has its rows in the summary and is one range here.
   */
  ranges: NamedRange[];
}

export interface OwnerOptions {
  by: OwnerKind;
  /** The text of the file that `--metafile` of Bun or esbuild wrote for this executable. */
  metafile?: string;
  /** The text of a source map file, for one chunk of this executable. */
  sourcemap?: string;
  /** Names the rows of a build's input paths, for a caller that has the files at hand. */
  nameInputs?(paths: readonly string[]): Map<string, string>;
}

export const isBytecodeRegion = (name: string): boolean => name.startsWith("payload.bytecode.");

const LONGEST_HEADER = 512;

function bytecodeRanges(layout: Layout, walk: BytecodeWalk | null, divisions: Map<number, Division>): NamedRange[] {
  const ranges: NamedRange[] = [];
  if (!walk) {
    return layout.ranges.filter(({ name }) => isBytecodeRegion(name)).map((it) => ({ ...it, name: ROW.unattributed }));
  }
  walk.forEachRange((start, end, part, module, sourceOffset) => {
    const division = divisions.get(module);
    const text = part === "header" ? (division?.ranges ?? []) : [];
    // Up to Bun 1.3.12 the header ends in a second copy of the source, which each owner pays for again.
    const shift = end - (text.at(-1)?.end ?? 0);
    const copyStart =
      text[0] && text[0].start + shift > start && lengthOf({ start, end }) > LONGEST_HEADER
        ? text[0].start + shift
        : end;
    append(ranges, division?.ownerAt(sourceOffset) ?? ROW.shared, start, copyStart);
    if (copyStart < end) for (const piece of text) append(ranges, piece.name, piece.start + shift, piece.end + shift);
  });
  return ranges;
}

function remedyFor(layout: Layout, chunks: readonly Chunk[], by: OwnerKind): string | undefined {
  if (!layout.bun)
    return "This is not an executable made by `bun build --compile`, Node, pkg or Deno: it has no source or bytecode.";
  if (layout.bun.aot)
    return "An ahead-of-time image has no source or bytecode. Build without --aot to divide it by package.";
  if (by === "chunk") return undefined;
  const blind = chunks.filter(({ commented, mapped }) => !commented && !mapped);
  const problem = blind.find(({ mapProblem }) => mapProblem)?.mapProblem;
  if (problem) return `Build without --minify and --minify-whitespace to attribute the rest: ${problem}.`;
  // In a build that keeps its comments, a chunk without any holds only the bundler's own code.
  if (blind.length > 0 && !chunks.some(({ commented }) => commented)) {
    const metafile = blind.some(({ sizes }) => sizes)
      ? "A metafile gives the size of each file's source, but not its place, which bytecode needs."
      : "The file that --metafile=FILE writes attributes the source alone.";
    return `Build with --sourcemap, or without --minify and --minify-whitespace, to attribute the rest. ${metafile}`;
  }
  if (!chunks.some(({ commented, mapped }) => mapped && !commented)) return undefined;
  return (
    "A source map leaves out JSON and text inputs, some long literals and the bundler's own code. " +
    "Build without --minify and --minify-whitespace to attribute those too."
  );
}

/** `findOwners` for a caller that has read the chunks and their owners' names already. */
export function ownersOfChunks(
  layout: Layout,
  walk: BytecodeWalk | null,
  chunks: readonly Chunk[],
  { by, nameInputs }: OwnerOptions,
): Owners & { names: Map<string, string> } {
  const table = fileTableOf(layout);
  if (table) return ownersOfFiles(table, chunks, { by, nameInputs });
  const inputs = chunks.flatMap(inputsOf);
  const names = by === "chunk" ? new Map<string, string>() : (nameInputs?.(inputs) ?? nameOwners(inputs, by));
  const divide = (chunk: Chunk): Division =>
    by === "chunk" ? { ...wholeChunk(chunk, chunk.name), evidence: "module table" } : divideChunk(chunk, names);
  const divisions = new Map(chunks.map((chunk) => [chunk.index, divide(chunk)]));
  // Two rows of the module table may point at the same text, which is in the file once.
  const distinct = [...new Map([...divisions.values()].map((it) => [it.ranges[0]?.start, it])).values()];
  const tally = new Tally();
  tally.addRanges("bytecodeBytes", bytecodeRanges(layout, walk, divisions));
  for (const division of distinct) tally.addSource(division);

  const evidence = [...new Set(distinct.flatMap((division) => division.evidence ?? []))];
  const remedy = remedyFor(layout, chunks, by);
  return { summary: { by, evidence, rows: tally.rows(), ...(remedy && { remedy }) }, ranges: tally.ranges(), names };
}

/** Whether the owners' rows divide this region. Together they are all such regions. */
export function isOwnedRegion(layout: Layout, region: string): boolean {
  if (region === "payload.assets") return fileTableOf(layout) !== undefined;
  return region === "payload.source" || isBytecodeRegion(region);
}

/** The chunks of any payload. Throws `FormatError` for a metafile or a source map of another build. */
export function chunksOf(
  source: ByteSource,
  layout: Layout,
  { metafile, sourcemap }: Pick<OwnerOptions, "metafile" | "sourcemap">,
): Chunk[] {
  const table = fileTableOf(layout);
  const chunks = layout.bun ? readChunks(source, layout.bun, metafile) : table ? readFileChunks(source, table) : [];
  if (table && metafile !== undefined) applyMetafile(metafile, chunks);
  if (sourcemap !== undefined) applyMapFile(sourcemap, chunks);
  return chunks;
}

/** Attributes source and bytecode. Throws `FormatError` for a metafile or a source map of another build. */
export function findOwners(
  source: ByteSource,
  layout: Layout,
  walk: BytecodeWalk | null,
  options: OwnerOptions,
): Owners {
  const { summary, ranges } = ownersOfChunks(layout, walk, chunksOf(source, layout, options), options);
  return { summary, ranges };
}
