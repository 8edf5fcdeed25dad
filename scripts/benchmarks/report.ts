import { stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { unsafeUniformIntDistribution, xoroshiro128plus } from "pure-rand";
import which from "which";
import { HistoryBuilder } from "../../harness/compare/history/builder.js";
import type { History } from "../../harness/model/history.js";
import { PACKAGE_ROOT } from "../../harness/model/package.js";
import type { Result } from "../../harness/model/result.js";
import { median } from "../../harness/statistics/median.js";
import { readResult } from "../../harness/store/read-result.js";
import { serializeResult } from "../../harness/store/save-result.js";
import { renderHistoryPage } from "../../reports/history/page.js";
import { renderPage } from "../../reports/html/page.js";
import { timeBench } from "./harness.js";
import { type Benchmark, inTurns, interleave, type Ratio } from "./interleave.js";
import { multiplied } from "./multiplied.js";

const NIGHTS = 365;
const ROUNDS = 9;
const DAY = 86_400_000;

/** The ratios scatter as real ones do, since a flat line needs few points. */
function yearOf(result: Result): History {
  const random = xoroshiro128plus(1);
  const builder = new HistoryBuilder();
  for (let night = 0; night < NIGHTS; night++) {
    const comparisons = result.comparisons.map((row) => ({
      ...row,
      ratio: row.ratio && (row.ratio * unsafeUniformIntDistribution(9800, 10_200, random)) / 10_000,
    }));
    const createdAt = new Date(Date.parse(result.createdAt) - night * DAY).toISOString();
    builder.add(`${night}.json`, { ...result, createdAt, comparisons });
  }
  return builder.finish();
}

/** From the start of navigation, in a new context, so that nothing is cached. */
async function secondsToFirstScreen(browser: Browser, path: string): Promise<number> {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(path).href);
  const mark = await page.waitForFunction('performance.getEntriesByName("first-screen")[0]?.startTime');
  const milliseconds = Number(await mark.jsonValue());
  await page.close();
  return milliseconds / 1000;
}

export const reportBenchmark: Benchmark = {
  name: "report",
  async measure(folder) {
    const executablePath = await which("chromium", { nothrow: true });
    if (!executablePath) throw new Error("The report benchmark needs Chromium: apt install chromium");
    const result = await readResult(join(PACKAGE_ROOT, "baselines/routes-100.json"));
    const [history, single] = [join(folder, "history.html"), join(folder, "single.html")];
    await writeFile(history, await renderHistoryPage(yearOf(result), result));
    await writeFile(single, await renderPage(result));
    const browser = await chromium.launch({ executablePath });
    try {
      const opening = (path: string) => () => secondsToFirstScreen(browser, path);
      const what = `The first screen of a history of ${NIGHTS} routes-100 results, against that of one`;
      return [{ what, ...(await interleave(ROUNDS, opening(history), opening(single))), unit: "s", target: 3 }];
    } finally {
      await browser.close();
    }
  },
};

const FIXTURES = { many: 200, few: 20 };

/** Most of the memory is the parsed result: about 250 MB for the 30 MB of JSON that 200 fixtures take. */
export const largeReportBenchmark: Benchmark = {
  name: "large-report",
  async measure(folder) {
    const one = await readResult(join(PACKAGE_ROOT, "baselines/routes-100.json"));
    const [many, few] = [join(folder, "many.json"), join(folder, "few.json")];
    await writeFile(many, serializeResult(multiplied(one, FIXTURES.many)));
    await writeFile(few, serializeResult(multiplied(one, FIXTURES.few)));
    const reporting = (path: string) => () => timeBench(folder, ["report", path]);
    const [ours, yardstick] = await inTurns(3, reporting(many), reporting(few));
    const medians = (figure: "seconds" | "peakRssBytes") => ({
      ours: median(ours.map((run) => run[figure])),
      yardstick: median(yardstick.map((run) => run[figure])),
    });
    const page = await renderPage(await readResult(many));
    const sizes = { ours: Buffer.byteLength(page), yardstick: (await stat(many)).size };
    const what = `bench report on ${FIXTURES.many} fixtures`;
    return [
      { what: `${what} against ${FIXTURES.few}: time`, ...medians("seconds"), unit: "s", target: 10 },
      { what: `${what} against ${FIXTURES.few}: peak memory`, ...medians("peakRssBytes"), unit: "bytes", target: 3 },
      { what: `${what}: the page, against the result's file`, ...sizes, unit: "bytes", target: 0.55 },
    ] satisfies Ratio[];
  },
};
