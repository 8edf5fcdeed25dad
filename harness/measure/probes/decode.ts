import { required, Unmeasurable } from "../../model/errors.js";
import { INNER_TIME, metric } from "../declare.js";
import type { Probe } from "../probe.js";
import { warmUp } from "../warm-up.js";
/** Apart from the warm runs, because the engine's report takes time of its own. */
export const decodeProbe: Probe = {
  name: "decode",
  metrics: [metric("decode.load", "Time to decode top-level bytecode, by the engine's report", INNER_TIME)],
  needs: "timing",
  by: "the engine's own report",
  sampler: (measured, { host }) => ({
    preparations: measured.proof.decodeTimer instanceof Unmeasurable ? [] : warmUp(measured, host),
    async sample() {
      const timer = required(measured.proof.decodeTimer);
      return { readings: { "decode.load": timer.read(await measured.run(host.time, timer.command)) } };
    },
  }),
};
