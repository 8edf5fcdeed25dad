import { rm } from "node:fs/promises";
import { join } from "node:path";
import { comparisonBlocks } from "../../reports/across/index.js";
import { renderResult } from "../../reports/index.js";
import { compareResults } from "../compare/compare-results.js";
import { exitCodeOf } from "../compare/exit-code.js";
import { memoize } from "../model/memoize.js";
import type { Plan, Result } from "../model/result.js";
import type { PlanOptions } from "../plan/options.js";
import { planWithBaseline } from "../plan/repeat.js";
import { type RunSettings, runPlan } from "../run/run.js";
import { saveResult } from "../store/save-result.js";
import { defaultWorkDir } from "../store/work-folder.js";
import { makeOutFolder, saveWithPage } from "./out-folder.js";
import { asArgument, formatOf, launcher, print, type ResultFormatFlag, wantsColor } from "./output.js";
import { withProgress } from "./progress.js";

export interface RunFlags extends PlanOptions, ResultFormatFlag {
  breakdown?: boolean;
  out?: string;
  workDir?: string;
}

/** Runs the plan, prints the result and saves it with its page. */
export async function measure(
  plan: Plan,
  flags: RunFlags,
  settings: Pick<RunSettings, "baseline" | "isForBaseline">,
): Promise<Result> {
  const { baseline } = settings;
  // Made at the first save, so that a run refused for its flags leaves nothing behind.
  const outFolder = memoize(async (typed: string | undefined) => {
    const folder = await makeOutFolder(typed);
    // An earlier run's page must not stand beside this run's result.
    await rm(join(folder, "index.html"), { force: true });
    process.once("exit", (code) => code > 128 && console.error(`\nStopped. What was measured is in ${folder}.`));
    return folder;
  });
  const save = async (result: Result) => saveResult(join(await outFolder(flags.out), "result.json"), result);

  const workDir = flags.workDir ?? defaultWorkDir();
  const result = await withProgress((events) => runPlan(plan, { ...settings, workDir, events, save }));
  // First, so that the figures are seen even if the disk is full.
  const format = formatOf(flags);
  const isForPeople = format === "summary" || format === "table" || format === "markdown";
  const againstBaseline = baseline && isForPeople ? compareResults(baseline.result, result) : undefined;
  const source =
    format === "summary" ? ["report", asArgument(join(await outFolder(flags.out), "result.json"))] : undefined;
  const options = { color: wantsColor(), breakdown: flags.breakdown, source, againstBaseline, launcher: launcher() };
  process.stdout.write(await renderResult(format, result, options));
  if (againstBaseline && (format === "table" || format === "markdown")) {
    process.stdout.write("\n");
    print({ format }, null, comparisonBlocks(againstBaseline));
  }
  console.error(await saveWithPage(await outFolder(flags.out), result));
  return result;
}

export async function run(flags: RunFlags): Promise<void> {
  const { plan, baseline } = await planWithBaseline(flags);
  process.exitCode = exitCodeOf(await measure(plan, flags, { baseline }));
}
