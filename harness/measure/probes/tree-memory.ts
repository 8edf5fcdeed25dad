import { attempt, Unmeasurable } from "../../model/errors.js";
import { memoize } from "../../model/memoize.js";
import { MEMORY, metric } from "../declare.js";
import type { Probe } from "../probe.js";
import { warmUp } from "../warm-up.js";

const NO_READING = new Unmeasurable("/proc does not give the proportional set size of a process");

export const treeMemoryProbe: Probe = {
  name: "tree memory",
  metrics: [metric("rss.tree", "Peak memory of all its processes, dividing shared pages", MEMORY)],
  needs: "memory",
  sampler(measured, { host }) {
    // Pages are divided among processes outside the tree too. Files that can be evicted are mapped by none of those.
    const alone = memoize(async () => {
      const evictable = await attempt(measured.evictable);
      if (!(evictable instanceof Unmeasurable)) return evictable;
      if (!measured.openedFiles.includes(process.execPath)) return measured;
      throw new Unmeasurable(
        `it shares the pages of its Node with coldbench, and no copy can stand in: ${evictable.message}`,
      );
    });
    return {
      preparations: warmUp(measured, host).map((_, step) => async () => warmUp(await alone(), host)[step]?.()),
      async sample() {
        const { treeBytes } = await (await alone()).run(host.traceTreeMemory);
        return { readings: { "rss.tree": treeBytes > 0 ? treeBytes : NO_READING } };
      },
    };
  },
};
