import { storageProbe } from "../../harness/measure/probes/storage.js";
import { buildResult, NEW } from "./build-result.js";

/** A start on two devices, which reads one file of each package. */
export function storageResult(packages) {
  const devices = [1, 2].map((latency) => ({
    name: `${latency}ms,125MB/s`,
    latencySeconds: latency / 1000,
    bytesPerSecond: 125e6,
  }));
  const waits = packages.map((name) => ({ name, seconds: 0.01, bytes: 4096, reads: 1 }));
  const places = [...packages.keys()];
  return buildResult({
    metrics: storageProbe.metrics,
    rows: devices.flatMap(({ name }) =>
      ["storage.reads", "storage.lookups"].map((metric) => ({
        ...{ metric, values: [40, 20] },
        ...{ scenario: `startup (${name})`, method: `a modelled device of ${name}` },
      })),
    ),
    storage: devices.map((storage) => ({
      ...{ fixture: "routes-100", variant: NEW, scenario: `startup (${storage.name})`, storage },
      ...{ wallSeconds: 0.1, waitSeconds: 0.01 * packages.length, files: waits, regions: waits, packages: waits },
      timeline: {
        file: places,
        package: places,
        start: places.map((at) => at * 1e4),
        end: places.map((at) => (at + 1) * 1e4),
      },
    })),
  });
}
