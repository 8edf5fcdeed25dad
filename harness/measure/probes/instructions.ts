import { isTooSpread } from "../../compare/repeats.js";
import { memoize } from "../../model/memoize.js";
import { metric, near, TIME } from "../declare.js";
import { prepareCounter } from "../instructions/counter.js";
import { pathLengthOf } from "../instructions/path-length.js";
import type { Probe } from "../probe.js";

/** JavaScriptCore seeds some hash tables by their addresses, which moves any count by tens of thousands. */
const NEAR = near(0.002, 100_000);
/** A rare run lies further out. The interval includes it, so it need not cost the verdict. */
const REPEATS_WITHIN = { ...NEAR.band, absolute: 2 * NEAR.band.absolute };

const INSTRUCTIONS = metric("instructions", "Processor instructions outside the kernel, with engines on one thread", {
  ...TIME,
  ...NEAR,
  unit: "count",
  repeatsWithin: REPEATS_WITHIN,
  onRequest: true,
});

/** Two show that a count repeats. A difference gets a third, since a program can take either of two paths by chance. */
const VALGRIND_ROUNDS = { least: 2, most: 3 };
const HARDWARE_ROUNDS = 5;

export const instructionsProbe: Probe = {
  name: "instructions",
  metrics: [INSTRUCTIONS],
  needs: "instructions",
  fixedRounds: ({ method }) => (method === "valgrind" ? VALGRIND_ROUNDS.most : HARDWARE_ROUNDS),
  hasEnough(taken, { method }) {
    if (method !== "valgrind" || taken.some(({ length }) => length < VALGRIND_ROUNDS.least)) return false;
    // No further run can mend a count that did not repeat.
    const repeating = taken.filter((samples) => !isTooSpread(INSTRUCTIONS, samples));
    return repeating.length < 2 || !isTooSpread({ repeatsWithin: NEAR.band }, repeating.flat());
  },
  sampler(measured, context) {
    const counter = memoize(() => prepareCounter(measured, context));
    return {
      method: `${context.method} (work on one thread, not time)`,
      pathLength: pathLengthOf(measured),
      sample: async () => ({ readings: { instructions: await (await counter())() } }),
    };
  },
};
