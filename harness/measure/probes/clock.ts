import { CLOCK_LINE } from "../../../generators/fixture.js";
import { Unmeasurable } from "../../model/errors.js";
import { INNER_TIME, metric } from "../declare.js";
import type { Probe } from "../probe.js";
import { warmUp } from "../warm-up.js";
export const clockProbe: Probe = {
  name: "decode by depth",
  metrics: [metric("decode.depth", "Time to decode nested functions, by a fixture's clock", INNER_TIME)],
  needs: "timing",
  by: "the program's own clock",
  whyNotIn: (scenario) =>
    scenario.hasClock ? undefined : "the scenario does not time the decoding of nested functions",
  sampler: (measured, { host }) => ({
    preparations: warmUp(measured, host),
    async sample() {
      const { rejection, hits } = measured.proof;
      // The same clock would then time compiling from source.
      if (rejection !== undefined) throw new Unmeasurable("the engine rejected its cache");
      if (hits instanceof Unmeasurable || hits === 0) throw new Unmeasurable("the build has no cache to decode");
      const lines = (await measured.run(host.time)).stderr.toString().split("\n");
      const seconds = Number.parseFloat(
        lines.find((line) => line.startsWith(CLOCK_LINE))?.slice(CLOCK_LINE.length) ?? "",
      );
      if (!(seconds > 0)) throw new Unmeasurable("the program did not report its clock");
      return { readings: { "decode.depth": seconds } };
    },
  }),
};
