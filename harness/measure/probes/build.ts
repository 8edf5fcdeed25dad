import { Unmeasurable } from "../../model/errors.js";
import type { Plan } from "../../model/result.js";
import { MEMORY, metric, TIME } from "../declare.js";
import type { Probe } from "../probe.js";

/** A build can take minutes, so it is repeated in rounds only where `--metrics` names it. */
const isReadOnce = ({ metrics }: Plan): boolean => metrics.length === 0;

export const buildProbe: Probe = {
  name: "builds",
  metrics: [
    metric("build.wall", "Time to build the program", { ...TIME, belongsToBuild: true }),
    metric("build.rss", "Peak memory of the build", { ...MEMORY, belongsToBuild: true }),
  ],
  needs: "timing",
  needsNoRun: true,
  costs: { "build.wall": "peakRssBytes", "build.rss": "peakRssBytes" },
  isReadOnce,
  sampler: ({ artifact: { build } }, { plan }) => ({
    async sample() {
      if (!build) throw new Unmeasurable("the program was not built here");
      return { readings: isReadOnce(plan) ? build.costs : await build.repeat() };
    },
  }),
};
