import type { NamedStorage } from "../model/result-storage.js";

const MIB = 2 ** 20;

/** docs/reference/storage.md cites the sources. */
export const STORAGE_PRESETS: readonly (NamedStorage & { description: string })[] = [
  {
    name: "gp3",
    latencySeconds: 1e-3,
    bytesPerSecond: 125 * MIB,
    description: 'Amazon EBS gp3 at its baseline. The latency is assumed: AWS says "single-digit millisecond"',
  },
  {
    name: "io2",
    latencySeconds: 0.5e-3,
    bytesPerSecond: 4000 * MIB,
    description: "Amazon EBS io2 Block Express, at its bound on average latency and its greatest throughput",
  },
  {
    name: "efs",
    latencySeconds: 0.25e-3,
    bytesPerSecond: 500 * MIB,
    description: "Amazon EFS for one client, at its lowest read latency. Real lookups wait too, and these do not",
  },
];
