import { Buffer } from "node:buffer";
import { z } from "zod";
import { bytesInMemory, FormatError } from "../byte-source.js";
import { Reader, wholeOf } from "../reader.js";
import type { Chunk } from "./chunks.js";
import { divideByMappings, type MappedChunk } from "./source-map.js";

const MapFile = z.object({
  version: z.literal(3),
  sourceRoot: z.string().nullish(),
  sources: z.array(z.string().nullable()),
  mappings: z.string(),
  debugId: z.string().optional(),
});
type MapFile = z.infer<typeof MapFile>;

/** A mapping marks where a token starts. Laid over other text, many of them fall inside a word. */
const MOST_INSIDE_WORDS = 0.05;
/** Counted in runs, since a build may differ from another only towards its end. */
const RUN_LENGTH = 200;
const WORD_CHARACTERS = /^[\w$]{2}$/;

function refuse(problem: string): never {
  throw new FormatError(`the source map ${problem}. Pass the .map file that the bundler wrote in the same build`);
}

function parse(json: string): MapFile {
  try {
    // The format allows a first line that keeps a browser from running the map as a script.
    return MapFile.parse(JSON.parse(json.replace(/^\uFEFF?(\)\]\}'.*)?/, "")));
  } catch (error) {
    return refuse(error instanceof SyntaxError ? "is not JSON" : "has no `sources` and `mappings` of version 3");
  }
}

const plainId = (id: string | undefined) => id?.replaceAll("-", "").toLowerCase();

function debugIdOf({ text }: Chunk): string | undefined {
  const start = text.lastIndexOf("\n//# debugId=");
  return start < 0 ? undefined : plainId(/=([\w-]+)/.exec(text.slice(start, start + 100))?.[1]);
}

/** Undefined if the mappings do not fit the text. Without a debug id, where they fall is the only proof. */
function divide(inputs: MappedChunk["inputs"], mappings: Reader, text: string, isProven: boolean) {
  let [seen, insideWords, previous] = [0, 0, 0];
  function endRun(): void {
    if (insideWords > seen * MOST_INSIDE_WORDS) mappings.fail("does not fit its chunk");
    seen = insideWords = 0;
  }
  function check(position: number): void {
    // Some tools map every character.
    if (position > previous + 1 && WORD_CHARACTERS.test(text.slice(position - 1, position + 1))) insideWords++;
    previous = position;
    if (++seen === RUN_LENGTH) endRun();
  }
  try {
    const { stretches } = divideByMappings(text, inputs, mappings.seek(0), isProven ? undefined : check);
    endRun();
    return stretches.length > 1 ? stretches : undefined;
  } catch (error) {
    if (error instanceof FormatError) return undefined;
    throw error;
  }
}

/** Gives a source map file to the chunk that it describes. Throws `FormatError` if it describes none. */
export function applyMapFile(json: string, chunks: readonly Chunk[]): void {
  const map = parse(json);
  const root = map.sourceRoot ? map.sourceRoot.replace(/\/?$/, "/") : "";
  const inputs = map.sources.map((path) => ({ path: root + (path ?? ""), mapBytes: 0 }));
  const bytes = bytesInMemory(Buffer.from(map.mappings));
  const mappings = new Reader(bytes, wholeOf(bytes), "the source map");
  const id = plainId(map.debugId);
  const proven = id === undefined ? [] : chunks.filter((chunk) => debugIdOf(chunk) === id);
  const candidates = proven.length > 0 ? proven : chunks.filter((chunk) => !id || !debugIdOf(chunk));
  // A map may also fit a longer chunk that starts like its own.
  for (const chunk of candidates.sort((a, b) => a.text.length - b.text.length)) {
    const stretches = divide(inputs, mappings, chunk.text, proven.length > 0);
    if (!stretches) continue;
    // The map is no part of the executable, so its inputs take none of its bytes.
    chunk.mapped ??= { stretches, inputs: inputs.map(({ path }) => ({ path, mapBytes: 0 })) };
    return;
  }
  if (chunks.length === 0) throw new FormatError("the executable has no readable script for the source map");
  refuse("is of another build: it fits no chunk of this executable");
}
