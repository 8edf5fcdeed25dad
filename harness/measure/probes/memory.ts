import { partsMatchPeak } from "../../compare/doubts.js";
import { Unmeasurable } from "../../model/errors.js";
import { MEMORY, metric } from "../declare.js";
import type { Probe } from "../probe.js";
import { warmUp } from "../warm-up.js";
export const memoryProbe: Probe = {
  name: "memory",
  metrics: [
    metric("rss.anonymous", "Heap and other written memory at the peak", MEMORY),
    metric("rss.file", "Files in memory and shared memory at the peak", MEMORY),
  ],
  needs: "memory",
  sampler: (measured, { host }) => ({
    preparations: warmUp(measured, host),
    async sample() {
      const { peakRssBytes, anonymousBytes, fileBytes } = await measured.run(host.traceMemory);
      if (peakRssBytes !== null && !partsMatchPeak(anonymousBytes + fileBytes, peakRssBytes)) {
        throw new Unmeasurable("memory peaked between two readings of its parts");
      }
      return { readings: { "rss.anonymous": anonymousBytes, "rss.file": fileBytes } };
    },
  }),
};
