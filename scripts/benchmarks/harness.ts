import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { PACKAGE_ROOT } from "../../harness/model/package.js";
import { median } from "../../harness/statistics/median.js";
import { readResult } from "../../harness/store/read-result.js";
import { serializeResult } from "../../harness/store/save-result.js";
import { newFolder } from "../../harness/store/work-folder.js";
import { type Benchmark, inTurns, interleave, type Ratio } from "./interleave.js";
import { BENCH, wallTime } from "./processes.js";
import type { Spent } from "./stopwatch.js";

const HOUR = 3_600_000;

/** Runs the real command. Its own time is all that it did not spend in a process that the helper started. */
export async function timeBench(folder: string, args: readonly string[]) {
  // The stopwatch cannot reach into the bundle that bin/bench.js runs. So own time is too high, by the slower loading.
  const [node, bench] = [process.execPath, join(PACKAGE_ROOT, "dist/harness/cli/main.js")];
  const stopwatch = new URL("./stopwatch.js", import.meta.url).href;
  const out = await newFolder(folder, "out");
  const run = await execa(node, ["--import", stopwatch, bench, ...args, "--out", out], {
    cwd: folder,
    stdio: ["ignore", "ignore", "pipe", "pipe"],
  });
  const spent: Spent = JSON.parse(run.stdio[3]);
  const seconds = run.durationMs / 1000;
  return { ...spent, seconds, ownSeconds: seconds - spent.processSeconds };
}

export const helpBenchmark: Benchmark = {
  name: "help",
  async measure() {
    const medians = await interleave(15, wallTime(...BENCH, "--help"), wallTime(process.execPath, "-e", "0"));
    return [{ what: "bench --help, against node -e 0", ...medians, unit: "s", target: 2 }];
  },
};

/** Both of its times come from one run, with the caches as they are. Run it twice, so that no download counts. */
export const overheadBenchmark: Benchmark = {
  name: "overhead",
  async measure(folder) {
    const { seconds, ownSeconds, pageCacheSeconds, helperSeconds } = await timeBench(folder, [
      "run",
      "--fixture=routes-100",
    ]);
    const share = (what: string, ours: number, target: number | null = null): Ratio => ({
      what,
      ours,
      yardstick: seconds,
      unit: "s",
      target,
    });
    return [
      share("Outside builds and measured processes, against the default routes-100 run", ownSeconds, 0.08),
      share("Of that: evicting and counting resident pages", pageCacheSeconds),
      share("Of that: the helper's requests and replies", helperSeconds),
      share(
        "Of that: loading, generating, hashing, copying, judging, saving, the page",
        ownSeconds - pageCacheSeconds - helperSeconds,
      ),
    ];
  },
};

async function writeHistory(parent: string, count: number): Promise<string> {
  const folder = await newFolder(parent, "history");
  const result = await readResult(join(PACKAGE_ROOT, "baselines/routes-100.json"));
  for (let index = 0; index < count; index++) {
    const createdAt = new Date(Date.parse(result.createdAt) - index * HOUR).toISOString();
    await writeFile(join(folder, `${index}.json`), serializeResult({ ...result, createdAt }));
  }
  return folder;
}

export const scaleBenchmark: Benchmark = {
  name: "scale",
  async measure(folder) {
    const routes = (count: number) => [
      "run",
      `--fixture=routes-${count}`,
      "--variant=bun@1.4.1",
      "--rounds=1",
      "--scenario=all-routes",
    ];
    const commands = ["--command=/bin/true", "--command=/bin/true again"];
    const rounds = (count: number) => ["run", ...commands, "--metrics=wall.warm,cpu", `--rounds=${count}`];
    const history = async (count: number) => ["report", await writeHistory(folder, count)];
    const pairs = [
      { what: "100 routes against 10", large: routes(100), small: routes(10) },
      { what: "500 rounds against 50", large: rounds(500), small: rounds(50) },
      { what: "A history of 100 results against 10", large: await history(100), small: await history(10) },
    ];
    const ratios: Ratio[] = [];
    for (const { what, large, small } of pairs) {
      const [ours, yardstick] = await inTurns(
        3,
        () => timeBench(folder, large),
        () => timeBench(folder, small),
      );
      const medians = (figure: "ownSeconds" | "peakRssBytes") => ({
        ours: median(ours.map((run) => run[figure])),
        yardstick: median(yardstick.map((run) => run[figure])),
      });
      ratios.push(
        { what: `${what}: own time`, ...medians("ownSeconds"), unit: "s", target: 12 },
        { what: `${what}: peak memory`, ...medians("peakRssBytes"), unit: "bytes", target: 12 },
      );
    }
    return ratios;
  },
};
