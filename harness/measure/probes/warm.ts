import { Unmeasurable } from "../../model/errors.js";
import { MEMORY, metric, TIME } from "../declare.js";
import type { Probe } from "../probe.js";
import { warmUp } from "../warm-up.js";

const PEAK_TOO_SMALL = new Unmeasurable("the peak is no larger than what a process inherits from the helper");

export const warmProbe: Probe = {
  name: "warm",
  metrics: [
    metric("rss.peak", "Peak memory (resident set size) of its largest process", MEMORY),
    metric("wall.warm", "Time from start to exit, with its files already in memory", TIME),
    metric("cpu", "Processor time of a warm run, all threads", TIME),
  ],
  needs: "timing",
  costs: { cpu: "cpuSeconds", "rss.peak": "peakRssBytes" },
  sampler: (measured, { host }) => ({
    preparations: warmUp(measured, host),
    async sample() {
      const { wallSeconds, cpuSeconds, systemSeconds, peakRssBytes, withheld } = await measured.run(host.time);
      const peak = withheld?.peakRssBytes ?? peakRssBytes ?? PEAK_TOO_SMALL;
      return {
        readings: { "wall.warm": wallSeconds, cpu: withheld?.cpuSeconds ?? cpuSeconds, "rss.peak": peak },
        cpu: { cpuSeconds, systemSeconds },
      };
    },
  }),
};
