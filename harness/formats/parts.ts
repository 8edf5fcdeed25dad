import type { Part } from "../results/metrics.js";
import type { BunPayload } from "./bun/payload.js";

const NAMED_PARTS: readonly Part[] = ["source", "bytecode", "module-info", "machine-code", "read-only-data"];

/** Every part that a region's bytes count towards, widest first. */
export function partsOf(regionName: string): Part[] {
  const [side, family] = regionName.split(".");
  if (side !== "payload") return ["total", "runtime"];
  return ["total", "payload", NAMED_PARTS.find((part) => part === family) ?? "other"];
}

/**
 * The JavaScript chunks that the engine can load. An ahead-of-time build has none: it is one image however the
 * program splits, and its module table keeps only an empty row for each entry point.
 */
export function countChunks(bun: BunPayload): number {
  const compiled = new Set(bun.aot?.entries.map(({ moduleIndex }) => moduleIndex));
  return bun.modules.filter(({ kind, contents }, index) => kind === "code" && (contents || !compiled.has(index)))
    .length;
}
