import { writeFileSync } from "node:fs";
import process from "node:process";
import { fileURLToPath } from "node:url";
import vm from "node:vm";
import { TimedLoader } from "./loader.js";
import { type DriverJob, type DriverReport, JOB_VARIABLE } from "./protocol.js";
import { rejectsJunk } from "./vm-module.js";

const job: DriverJob = JSON.parse(process.env[JOB_VARIABLE] ?? "");
delete process.env[JOB_VARIABLE];
Object.defineProperty(process.argv, 1, { value: fileURLToPath(job.entry), writable: true });

let refusal: string | undefined;
function refuse(error: unknown): never {
  refusal = error instanceof Error ? error.message : String(error);
  process.exit(1);
}

const loader = new TimedLoader(job, refuse);
process.on("exit", () => {
  const report: DriverReport = refusal === undefined ? { modules: loader.compiled } : { refusal };
  writeFileSync(job.reportFile, JSON.stringify(report));
});

if (!vm.SourceTextModule) refuse("this release has no vm.SourceTextModule");
// Silence proves that a cache was accepted only if a bad one is not met with silence too.
if (job.isSurvey && job.cacheFolder && !rejectsJunk("export default 0;", "junk")) {
  refuse("this engine ignores a bad cache in silence, so a good one cannot be proven");
}
await loader.import(job.entry, job.entry);
