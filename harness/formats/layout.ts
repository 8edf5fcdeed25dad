import { type ByteRange, lengthOf, type NamedRange, named } from "../model/ranges.js";
import { type ByteSource, FormatError, partOf } from "./byte-source.js";
import type { Architecture, ContainerKind } from "./containers/container.js";
import { readContainer } from "./containers/index.js";
import { readUniversal, type Universal } from "./containers/macho/universal.js";
import { isPadding, OVERLAY, RUNTIME } from "./containers/regions.js";
import { findAnyPayload, type PayloadKind, type PayloadTables } from "./payloads/index.js";
import { PAYLOAD_UNKNOWN } from "./payloads/payload.js";
import { RangeMap } from "./range-map.js";
import { wholeOf } from "./reader.js";

/** The payload's tables are under its kind: `bun` for `bun build --compile`, `sea` for a Node single executable. */
export interface Layout extends PayloadTables {
  container: ContainerKind;
  architecture: Architecture | "universal";
  payload?: PayloadKind;
  bytes: number;
  /** Sorted, disjoint and not empty; together they are the file. No name is a dotted prefix of another. */
  ranges: NamedRange[];
  warnings: string[];
  /**
   * Present for a universal Mach-O file. Its `ranges` cover every slice, but it has no payload's tables, because
   * those would stand for one slice alone. Whoever reads further does so for each slice.
   */
  slices?: Slice[];
}

/** One architecture's executable in a universal file. */
export interface Slice {
  range: ByteRange;
  /** The slice as a file of its own. The offsets of `layout` are in this. */
  source: ByteSource;
  layout: Layout;
}

function unknownWarnings(ranges: readonly NamedRange[]): string[] {
  return [PAYLOAD_UNKNOWN, RUNTIME.unknown, OVERLAY].flatMap((name) => {
    const unknown = ranges.filter((range) => range.name === name);
    if (!unknown[0]) return [];
    const bytes = unknown.reduce((sum, range) => sum + lengthOf(range), 0);
    return `No known table explains ${bytes} bytes, the first at offset ${unknown[0].start}. They count as ${name}.`;
  });
}

const MAY_BE_CUT =
  "The file ends in unknown data. If pkg or Deno made it, it may be cut short: their payloads are found from the end.";

function readThin(source: ByteSource): Layout {
  const container = readContainer(source);
  const payload = findAnyPayload(source, container);
  const ranges = container.map(payload?.ranges ?? [], payload?.explainGaps);
  const warnings = [...container.warnings, ...(payload?.warnings ?? []), ...unknownWarnings(ranges)];
  if (!payload && container.elf?.sections.length === 0) {
    warnings.push("The file has no section table, so it is divided by segment, and no payload is looked for there.");
  }
  if (!payload && [RUNTIME.unknown, OVERLAY].some((name) => name === ranges.at(-1)?.name)) warnings.push(MAY_BE_CUT);
  return {
    container: container.kind,
    architecture: container.architecture,
    payload: payload?.kind,
    bytes: source.size,
    ranges,
    warnings,
    ...payload?.tables,
  };
}

function readSlice(whole: ByteSource, range: ByteRange): Slice {
  const source = partOf(whole, range);
  try {
    return { range, source, layout: readThin(source) };
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new FormatError(`in the slice that starts at ${range.start}, ${error.problem}`, range.start + error.offset);
  }
}

function readSlices(source: ByteSource, universal: Universal): Layout {
  const slices = universal.slices.map((range) => readSlice(source, range));
  const map = new RangeMap(wholeOf(source));
  for (const { range, layout } of slices) {
    map.claim(
      layout.ranges.map(({ name, start, end }) => ({ name, start: range.start + start, end: range.start + end })),
    );
  }
  map.claim(named(RUNTIME.headers, universal.header));
  map.claimGaps(RUNTIME.padding, (gap) => isPadding(source, gap));
  const between = map.gaps().flatMap((gap) => named(RUNTIME.unknown, gap));
  const list = slices.map(({ layout }) => `${layout.architecture} (${layout.bytes} bytes)`).join(", ");
  return {
    container: "macho",
    architecture: "universal",
    payload: slices.find(({ layout }) => layout.payload)?.layout.payload,
    bytes: source.size,
    ranges: map.finish(RUNTIME.unknown),
    warnings: [
      `This is a universal file, and each region is the sum over its slices: ${list}.`,
      ...slices.flatMap(({ layout }) =>
        layout.warnings.map((warning) => `In the ${layout.architecture} slice: ${warning}`),
      ),
      ...unknownWarnings(between),
    ],
    slices,
  };
}

/** Names every byte of an executable. Throws `FormatError` for any other file, and for one that is cut or corrupt. */
export function readLayout(source: ByteSource): Layout {
  const universal = readUniversal(source);
  return universal ? readSlices(source, universal) : readThin(source);
}
