import { readFileSync } from "node:fs";
import vm from "node:vm";
import { Bench } from "tinybench";
import type { DecodeReport, ModuleTimes } from "./protocol.js";
import { rejectsJunk, type VmModule } from "./vm-module.js";

/** A count and not a duration, since Node may never free a `vm` module. */
const PASSES = { warmupTime: 0, warmupIterations: 2, time: 0, iterations: 7 };

const survey: { modules: ModuleTimes[] } = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const modules = survey.modules.map(({ url: identifier }) => {
  const source = readFileSync(new URL(identifier), "utf8");
  const compiled: VmModule = new vm.SourceTextModule(source, { identifier });
  return { source, options: { identifier, cachedData: compiled.createCachedData?.() } };
});

function decodeAll(): void {
  for (const { source, options } of modules) new vm.SourceTextModule(source, options);
}

const counts = { passes: 0, junkRejections: 0 };
function offerJunk(): void {
  const module = modules[counts.passes++ % modules.length];
  if (module && rejectsJunk(module.source, module.options.identifier)) counts.junkRejections++;
}

const bench = new Bench({ ...PASSES, throws: true });
const [task] = bench.add("decode", decodeAll, { async: false, afterEach: offerJunk }).runSync();
if (task?.result.state !== "completed") throw new Error("The loop did not complete");
console.log(JSON.stringify({ seconds: task.result.latency.p50 / 1000, ...counts } satisfies DecodeReport));
