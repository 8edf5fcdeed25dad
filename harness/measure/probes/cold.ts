import { existsSync } from "node:fs";
import { pathsOf } from "../../model/artifact.js";
import { required } from "../../model/errors.js";
import { PART_NAMES, PARTS } from "../../model/parts.js";
import { metric, PAGES, sampled, TIME } from "../declare.js";
import { partBytesOnPages, partReadings } from "../part-readings.js";
import type { Probe } from "../probe.js";
export const coldProbe: Probe = {
  name: "cold",
  metrics: [
    metric("wall.cold", "Time from start to exit, with its files read from disk", TIME),
    metric("faults.major", "How often a cold run waited for a page", {
      ...TIME,
      unit: "count",
      ...sampled(1),
    }),
    ...PART_NAMES.map((part) =>
      metric(`resident.${part}`, `Bytes that a cold run brought into memory, of ${PARTS[part]}`, PAGES),
    ),
  ],
  coversFiles: true,
  needs: "eviction",
  costs: { "faults.major": "majorFaults" },
  sampler: (measured, { host }) => ({
    async sample() {
      if (host.partlyCold && measured.artifact.filesFrom === "predicted") throw host.partlyCold;
      const { artifact, openedFiles, run } = await measured.evictable();
      const { wallSeconds, majorFaults, cpuSeconds, systemSeconds, withheld } = await run(async (launch) => {
        // After the home folder is put back into its state, which can leave some of the files out.
        await host.evict(openedFiles.filter((path) => existsSync(path)));
        return host.time(launch);
      });
      const resident = await host.resident(pathsOf(artifact));
      const parts = partReadings(
        "resident",
        partBytesOnPages(artifact, resident, host.pageBytes),
        artifact.unknownParts,
      );
      const noFaults = required(await host.capability("eviction")).withheld?.majorFaults ?? withheld?.majorFaults;
      return {
        readings: { "wall.cold": wallSeconds, "faults.major": noFaults ?? majorFaults, ...parts },
        details: { resident },
        cpu: { cpuSeconds, systemSeconds },
      };
    },
  }),
};
