// The harness's own speed: `npm run benchmark [-- NAME...]`. Run it on an otherwise idle machine.
// Speed targets belong here, never in a timed test. To add one, export a `Benchmark` from this folder and list it below.

import { unknownName } from "../../harness/model/errors.js";
import { defaultWorkDir, withWorkFolder } from "../../harness/store/work-folder.js";
import { textTable } from "../../reports/blocks.js";
import { renderMarkdown } from "../../reports/markdown.js";
import { formatValue } from "../../reports/units.js";
import { generatorBenchmark } from "./generator.js";
import { helpBenchmark, overheadBenchmark, scaleBenchmark } from "./harness.js";
import { spawnBenchmark, traceBenchmark } from "./helper.js";
import { regionsBenchmark, walkBenchmark } from "./inspector.js";
import type { Benchmark, Ratio } from "./interleave.js";
import { mirrorBenchmark } from "./mirror.js";
import { filesBenchmark, observedRunBenchmark } from "./observed-run.js";
import { portableBenchmark } from "./portable.js";
import { profileBenchmark } from "./profile.js";
import { largeReportBenchmark, reportBenchmark } from "./report.js";

const BENCHMARKS: readonly Benchmark[] = [
  spawnBenchmark,
  portableBenchmark,
  traceBenchmark,
  mirrorBenchmark,
  overheadBenchmark,
  helpBenchmark,
  scaleBenchmark,
  observedRunBenchmark,
  filesBenchmark,
  profileBenchmark,
  regionsBenchmark,
  walkBenchmark,
  generatorBenchmark,
  reportBenchmark,
  largeReportBenchmark,
];

const names = BENCHMARKS.map(({ name }) => name);
const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !names.includes(name));
if (unknown !== undefined) {
  console.error(unknownName("benchmark", unknown, names).message);
  process.exit(2);
}

const ratios: Ratio[] = [];
for (const { name, measure } of BENCHMARKS.filter(({ name }) => wanted.length === 0 || wanted.includes(name))) {
  console.error(`Measuring ${name}`);
  ratios.push(...(await withWorkFolder(defaultWorkDir(), measure)));
}

const isMet = ({ ours, yardstick, target, least = 0 }: Ratio) =>
  target === null || (ours / yardstick <= target && ours / yardstick >= least);
const rows = ratios.map((ratio) => [
  ratio.what,
  formatValue(ratio.ours, ratio.unit),
  formatValue(ratio.yardstick, ratio.unit),
  (ratio.ours / ratio.yardstick).toFixed(2),
  `${ratio.target ?? ""}${ratio.least ? `, at least ${ratio.least}` : ""}${isMet(ratio) ? "" : " (missed)"}`,
]);
console.log(renderMarkdown([textTable("Speed", ["Work", "Median", "Yardstick", "Ratio", "At most"], rows)]));
process.exitCode = ratios.every(isMet) ? 0 : 1;
