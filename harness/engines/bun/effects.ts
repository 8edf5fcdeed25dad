// Bun exits with 0 after ignoring a flag or failing to make bytecode, so only the executable shows what was built.

import type { ByteSource } from "../../formats/byte-source.js";
import { readContainer } from "../../formats/containers/index.js";
import type { Layout } from "../../formats/layout.js";
import { type BunPayload, countChunks } from "../../formats/payloads/bun/payload.js";
import { Reader } from "../../formats/reader.js";
import { hasSignature } from "../../formats/scan.js";
import type { ShippedContents } from "../../model/artifact.js";
import { UNPROVEN_OPTION } from "../../model/artifact.js";
import { Unmeasurable } from "../../model/errors.js";
import type { Program } from "../../model/program.js";
import { lengthOf } from "../../model/ranges.js";
import { withFileSource } from "../../store/file-source.js";
import { chunkText } from "./chunk-text.js";
import type { Mode } from "./options.js";

interface Evidence {
  source: ByteSource;
  bun: BunPayload;
  contents: ShippedContents;
  mode: Mode;
  program: Program;
}

/** What is amiss, if anything; or why the executable cannot tell. */
type Check = (evidence: Evidence) => string | false | Unmeasurable;

/** In an image's header: a word that is zero unless an order file placed something. */
const IMAGE_ORDER_WORD = 76;
/** In ELF, Mach-O and PE. */
const TRIM_SECTIONS = [".bun_trim", "__bun_trim", ".buntrim"];
/** Opens that section once the runtime has been cut. Before, it reads BUNTRIM. */
const TRIMMED = "BUNTRMD";

const chunksOf = (bun: BunPayload) => bun.modules.filter(({ kind, contents }) => kind === "code" && contents);

function wrongCode({ bun, mode }: Evidence): string | undefined {
  if (mode.code === "image") return bun.aot ? undefined : "the executable holds no ahead-of-time image";
  const entry = bun.modules[bun.entryIndex];
  if (mode.code === "source" && bun.modules.some(({ bytecode }) => bytecode)) {
    return "no-bytecode had no effect: the executable holds bytecode";
  }
  if (mode.code === "bytecode" && !entry?.bytecode) {
    const hint = mode.format === "cjs" ? ", as happens to CommonJS that uses import.meta" : "";
    return `Bun made no bytecode for the entry point${hint}. The option no-bytecode measures the source alone`;
  }
  const isWrongFormat = entry?.moduleFormat && entry.moduleFormat !== mode.format;
  return isWrongFormat ? `the program's module format is ${entry.moduleFormat}, not ${mode.format}` : undefined;
}

const CHECKS: Readonly<Record<string, Check>> = {
  "no-splitting": ({ bun, mode }) => {
    if (countChunks(bun) === 1) return false;
    if (mode.hasRawFlags) return new Unmeasurable("its raw flags may add entry points, each of which is a chunk");
    return `the executable holds ${countChunks(bun)} chunks`;
  },
  minify: ({ source, bun, program }) => {
    if (bun.aot) return new Unmeasurable("an image keeps no bundle to look at");
    // Unless it minifies, the bundler heads each file's code with a comment that names the file.
    const files = new Set(program.files);
    const namesFile = (text: string) => text.match(/(?<=^\/\/ ).+$/gm)?.some((path) => files.has(path));
    return chunksOf(bun).some((chunk) => namesFile(chunkText(source, chunk))) && "the bundle has its path comments";
  },
  sourcemap: ({ bun }) => !bun.modules.some(({ sourceMap }) => sourceMap) && "the executable holds no source map",
  "bytecode-depth": ({ contents, mode, source, bun }) => {
    const { bytecode } = contents.anatomy().record;
    if (!bytecode) return new Unmeasurable("its bytecode cannot be read");
    // Bun's count of levels leaves out the wrappers that it writes, so look for functions that were left without a body.
    const bodies = bytecode.blocks - (bytecode.depths[0]?.blocks ?? 0);
    const wrapsModules =
      mode.options.has("minify") || chunksOf(bun).some((chunk) => /__commonJS|__esm/.test(chunkText(source, chunk)));
    const depth = (bytecode.depths.at(-1)?.depth ?? 0) - Number(mode.format === "cjs") - Number(wrapsModules);
    const isIgnored = bodies >= bytecode.functions && depth > Number(mode.options.get("bytecode-depth"));
    return isIgnored && "every function is compiled, however deep";
  },
  order: ({ source, bun: { aot, linked } }) => {
    if (aot) {
      if (!aot.parts) return new Unmeasurable("its image is of an unknown format");
      const word = new Reader(source, aot.parts.header, "the image's header").seek(IMAGE_ORDER_WORD).u32();
      return word === 0 && "nothing in the image was placed by the recording";
    }
    // A program can run without calling a function of its own, so evaluated modules count too.
    const recorded = linked?.regions.filter(({ name }) => name === "hot-functions" || name === "evaluated-modules");
    return !recorded?.some(({ range }) => lengthOf(range) > 0) && "no bytecode was placed by the recording";
  },
  trim: ({ source, bun }) => {
    const table = readContainer(source).sections.find(({ name }) => TRIM_SECTIONS.includes(name))?.range;
    if (!table || !hasSignature(source, table.start, TRIMMED)) return "the runtime is whole";
    return (
      bun.aot !== undefined &&
      new Unmeasurable("aot shrinks the engine even without it, so compare size.runtime with that of aot alone")
    );
  },
};

/** `missing` is the first thing that was asked for and not built. `unproven` are warnings. */
export function examineEffects(
  executable: string,
  contents: ShippedContents,
  { bun }: Layout,
  mode: Mode,
  program: Program,
): { missing?: string; unproven: string[] } {
  if (!bun) return { missing: "the executable holds no Bun payload", unproven: [] };
  return withFileSource(executable, (source) => {
    const evidence = { source, bun, contents, mode, program };
    let missing = wrongCode(evidence);
    const unproven: string[] = [];
    for (const option of mode.options.keys()) {
      const finding = CHECKS[option]?.(evidence);
      if (finding instanceof Unmeasurable) {
        unproven.push(`${UNPROVEN_OPTION} ${option} took effect: ${finding.message}.`);
      } else if (finding) missing ??= `${option} had no effect: ${finding}`;
    }
    const bare = mode.code === "bytecode" ? chunksOf(bun).filter(({ bytecode }) => !bytecode).length : 0;
    if (bare > 0) missing ??= `Bun made no bytecode for ${bare} of ${chunksOf(bun).length} chunks`;
    return { missing, unproven };
  });
}
