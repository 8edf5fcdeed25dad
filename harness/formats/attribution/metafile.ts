import { Buffer } from "node:buffer";
import { z } from "zod";
import { FormatError } from "../byte-source.js";
import type { BunPayload } from "../payloads/bun/payload.js";
import type { Chunk } from "./chunks.js";
import { chunkName } from "./names.js";

const size = z.int().nonnegative();
const Metafile = z.object({
  outputs: z.record(
    z.string(),
    z.object({
      bytes: size,
      entryPoint: z.string().optional(),
      inputs: z.record(z.string(), z.object({ bytesInOutput: size })),
    }),
  ),
});
type Output = z.infer<typeof Metafile>["outputs"][string];

function refuse(problem: string, offset?: number): never {
  throw new FormatError(`the metafile ${problem}. Pass the one that --metafile wrote in the same build`, offset);
}

function parseOutputs(json: string): Map<string, Output> {
  try {
    const { outputs } = Metafile.parse(JSON.parse(json.replace(/^\uFEFF/, "")));
    return new Map(Object.entries(outputs).map(([name, output]) => [name.replace(/^\.\//, ""), output]));
  } catch (error) {
    return refuse(error instanceof SyntaxError ? "is not JSON" : "does not list outputs with their inputs");
  }
}

function sizesOfInputs(output: Output): Map<string, number> {
  const inputs = Object.entries(output.inputs).filter(([, input]) => input.bytesInOutput > 0);
  return new Map(inputs.map(([path, input]) => [path, input.bytesInOutput]));
}

/** The bundler counts a chunk before it fills in the paths of other outputs and appends the debug id. */
function fits({ bytes, inputs }: Output, text: string): boolean {
  const length = Buffer.byteLength(text);
  let late = 0;
  for (const [piece] of text.matchAll(/(?:\/\$bunfs|B:\/~BUN)\/[^"\n]*|\n\/\/# (?:debugId|sourceMappingURL)=.*\n?/g)) {
    late += Buffer.byteLength(piece);
  }
  return (
    bytes <= length && bytes >= length - late && Object.values(inputs).every((it) => it.bytesInOutput <= 2 * length)
  );
}

/**
 * Gives a function from a chunk to the bytes that each input has in it. They say how much, never where: a metafile
 * lists inputs in another order than the chunk has them, and one input may lie in several pieces.
 */
export function readMetafile(json: string, bun: BunPayload): (index: number, text: string) => Map<string, number> {
  const outputs = parseOutputs(json);
  const names = new Set(bun.modules.map(({ name }) => chunkName(name)));
  // Before 1.4.1 the entry point is listed under its input's name, not the executable's.
  const entry = [...outputs].find(([name, { entryPoint }]) => entryPoint && name.endsWith(".js") && !names.has(name));
  return (index, text) => {
    const { name = "", contents } = bun.modules[index] ?? {};
    const output = outputs.get(chunkName(name)) ?? (index === bun.entryIndex ? entry?.[1] : undefined);
    if (!output) refuse(`is of another build: it lacks the chunk ${JSON.stringify(chunkName(name))}`, contents?.start);
    if (!fits(output, text)) {
      refuse(`is of another build: it has another size for ${JSON.stringify(chunkName(name))}`, contents?.start);
    }
    return sizesOfInputs(output);
  };
}

/** For scripts that a packager stored as the bundler wrote them. Each has the exact size of its output. */
export function applyMetafile(json: string, chunks: readonly Chunk[]): void {
  const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
  const outputs = [...parseOutputs(json)].filter(([name]) => /\.[cm]?js$/.test(name));
  const byName = new Map(outputs.map(([name, output]) => [`${output.bytes} ${fileName(name)}`, output]));
  // The only script may be renamed on its way into the executable. Its size then tells, unless two outputs share it.
  const bySize = new Map<number, Output | undefined>();
  for (const [, output] of outputs) bySize.set(output.bytes, bySize.has(output.bytes) ? undefined : output);
  for (const chunk of chunks) {
    const bytes = Buffer.byteLength(chunk.text, chunk.encoding);
    const output =
      byName.get(`${bytes} ${fileName(chunk.name)}`) ?? (chunks.length === 1 ? bySize.get(bytes) : undefined);
    if (output) chunk.sizes = sizesOfInputs(output);
  }
  if (!chunks.some(({ sizes }) => sizes)) refuse("is of another build: no script has the size of one of its outputs");
}
