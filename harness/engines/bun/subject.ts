import { FormatError } from "../../formats/byte-source.js";
import type { Layout } from "../../formats/layout.js";
import { countChunks } from "../../formats/parts.js";
import { Unmeasurable } from "../../native/launch.js";
import type { Command, Subject } from "../subject.js";
import { proveBunCache } from "./proof.js";

/** An executable made by `bun build --compile`, by us or by anyone. */
export function bunSubject(command: Command, { bun, bytes, ranges, warnings }: Layout): Subject {
  if (!bun) throw new FormatError("the executable holds no Bun payload", bytes);
  const unknownImage = new Unmeasurable("the ahead-of-time image is of an unknown format");
  return {
    command,
    files: [{ path: command.executable, bytes, ranges }],
    unknownParts: bun.aot && !bun.aot.parts ? { "machine-code": unknownImage, other: unknownImage } : {},
    counts: () => ({ "count.chunks": countChunks(bun) }),
    warnings,
    proveCache: (run) => proveBunCache(command, bun, run),
  };
}
