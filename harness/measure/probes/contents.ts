// The figures that an artifact and its proof already hold.

import { PART_NAMES, PARTS } from "../../model/parts.js";
import { COUNT, metric, SIZE } from "../declare.js";
import { sizeReadings } from "../part-readings.js";
import type { Probe } from "../probe.js";

export const sizeProbe: Probe = {
  name: "size",
  metrics: PART_NAMES.map((part) =>
    metric(`size.${part}`, `Bytes of ${PARTS[part]}`, { ...SIZE, belongsToBuild: true }),
  ),
  coversFiles: true,
  needsNoRun: true,
  isReadOnce: () => true,
  sampler: ({ artifact }) => ({ sample: async () => ({ readings: sizeReadings(artifact) }) }),
};

const OF_BUILD = { ...COUNT, belongsToBuild: true };

export const countProbe: Probe = {
  name: "counts",
  metrics: [
    metric("count.chunks", "Scripts that the bundler wrote", OF_BUILD),
    metric("count.names", "Names that the chunks import and export", OF_BUILD),
    metric("count.functions", "Functions stored in the bytecode", OF_BUILD),
  ],
  needsNoRun: true,
  isReadOnce: () => true,
  sampler: ({ artifact }) => ({ sample: async () => ({ readings: artifact.anatomy().counts }) }),
};

export const cacheProbe: Probe = {
  name: "cache",
  metrics: [metric("cache.hits", "Chunks that the engine took from its cache", { ...COUNT, group: "time" })],
  by: "the engine's own report",
  isReadOnce: () => true,
  sampler: ({ proof }) => ({ sample: async () => ({ readings: { "cache.hits": proof.hits } }) }),
};
