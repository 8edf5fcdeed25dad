import { RunFailure, Unmeasurable } from "../../model/errors.js";
import { memoize } from "../../model/memoize.js";
import { storageFigures } from "../../model/result-storage.js";
import type { Storage } from "../../model/storage.js";
import { metric, PAGE, sampled, TIME } from "../declare.js";
import type { Probe } from "../probe.js";

const WALL = { ...TIME, onRequest: true };
const REQUESTS = { ...WALL, unit: "count", ...sampled(1) } as const;
const NO_DELAY: Storage = { latencySeconds: 0, bytesPerSecond: null };

export const storageProbe: Probe = {
  name: "storage",
  metrics: [
    metric("storage.wall", "Time from start to exit, on the slow disk of --storage", WALL),
    metric("storage.reads", "Reads that a start asked of that disk", REQUESTS),
    metric("storage.bytes", "Bytes of those reads, read-ahead included", {
      ...WALL,
      unit: "bytes",
      ...sampled(4 * PAGE),
    }),
    metric("storage.lookups", "File names that a start looked up there", REQUESTS),
  ],
  needs: "storage",
  isOnStorage: true,
  sampler(measured, { host, method }) {
    const { storage } = measured.scenario;
    if (!storage) throw new Unmeasurable("no storage was given", "Give --storage.");
    // The program has been seen to work, so a failure here comes from the device, and spoils no other metric.
    const runOn = (device: Storage) =>
      measured
        .run((launch) => host.runOnStorage(launch, device))
        .catch((error: unknown) => {
          if (!(error instanceof RunFailure)) throw error;
          throw new Unmeasurable(`the program behaves differently on the modelled device. ${error.message}`);
        });
    return {
      method: [`a modelled device of ${storageFigures(storage)}`, method].filter(Boolean).join(", "),
      // Brings what the device will serve into memory, so that this machine's own disk adds no wait.
      preparations: [memoize(async () => void (await runOn(NO_DELAY)))],
      async sample() {
        const { wallSeconds, reads, lookups, lateSeconds } = await runOn(storage);
        const readings = {
          "storage.wall": wallSeconds,
          "storage.reads": reads.length,
          "storage.bytes": reads.reduce((sum, { bytes }) => sum + bytes, 0),
          "storage.lookups": lookups,
        };
        return { readings, details: { onStorage: { wallSeconds, reads, lookups, lateSeconds } } };
      },
    };
  },
};
