import { Unmeasurable } from "../../model/errors.js";
import { memoize } from "../../model/memoize.js";
import type { PHASES } from "../../model/metrics.js";
import { INNER_TIME, metric } from "../declare.js";
import { prepareDecoding } from "../phases/in-process.js";
import { GraphRunner, graphOf } from "../phases/launch.js";
import { routeOf } from "../phases/routes.js";
import type { Probe } from "../probe.js";

const ON_REQUEST = { ...INNER_TIME, onRequest: true };

const IN_THE_ENGINE: Pick<Probe, "needs" | "by" | "whyNotIn"> = {
  needs: "timing",
  by: "a clock inside the engine",
  whyNotIn: ({ ready }) => (ready ? "a server is stopped before the timings of its modules are written" : undefined),
};

export const phasesProbe: Probe = {
  name: "module phases",
  metrics: [
    metric("phase.compile", "Time to compile the unbundled modules, or decode their cache", ON_REQUEST),
    metric("phase.link", "Time to connect the unbundled modules' imports", ON_REQUEST),
    metric("phase.evaluate", "Time to run the unbundled modules' top-level code", ON_REQUEST),
  ],
  ...IN_THE_ENGINE,
  sampler(measured, context) {
    const graph = graphOf(measured);
    const { method, compileOnly, prepare } = routeOf(graph);
    const prepared = memoize(async () => prepare(await GraphRunner.open(measured, context), graph));
    return {
      method,
      preparations: [prepared],
      async sample() {
        const modules = await (await prepared())();
        const total = (phase: (typeof PHASES)[number]) => modules.reduce((sum, times) => sum + (times[phase] ?? 0), 0);
        const readings = {
          "phase.compile": total("compile"),
          "phase.link": compileOnly ?? total("link"),
          "phase.evaluate": compileOnly ?? total("evaluate"),
        };
        return { readings, details: { modules } };
      },
    };
  },
};

export const inProcessProbe: Probe = {
  name: "decode in one process",
  metrics: [
    metric("decode.in-process", "Time to decode every loaded module's cache, repeated within one Node", ON_REQUEST),
  ],
  ...IN_THE_ENGINE,
  sampler(measured, context) {
    if (graphOf(measured).engine !== "node")
      throw new Unmeasurable("only Node decodes a V8 module cache through node:vm");
    const prepared = memoize(async () => prepareDecoding(await GraphRunner.open(measured, context), context.host));
    return {
      preparations: [prepared],
      sample: async () => ({ readings: { "decode.in-process": await (await prepared())() } }),
    };
  },
};
