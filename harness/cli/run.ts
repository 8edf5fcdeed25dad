import { rm } from "node:fs/promises";
import { join } from "node:path";
import { OUTPUT_FORMATS } from "../../reports/index.js";
import { exitCodeOf } from "../results/exit-code.js";
import type { Plan, Result } from "../results/schema.js";
import { saveFile, saveResult } from "../results/storage.js";
import { DEFAULTS } from "../run/defaults.js";
import { memoize } from "../run/memoize.js";
import { EMPTY_PLAN } from "../run/plan.js";
import { runPlan } from "../run/run-plan.js";
import { parseShard } from "../run/shard.js";
import { defaultWorkDir } from "../run/work-folder.js";
import { makeOutFolder } from "./out-folder.js";
import { type FormatFlag, wantsColor } from "./output.js";
import { withProgress } from "./progress.js";

export interface RunFlags extends FormatFlag {
  fixture?: string[];
  suite?: string[];
  baseline?: string;
  against?: string;
  budget?: string[];
  budgets?: boolean;
  shard?: string;
  entry?: string[];
  config?: string;
  sweep?: boolean;
  expect?: string;
  ready?: string;
  overHello?: boolean;
  variant?: string[];
  command?: string[];
  name?: string[];
  scenario?: string[];
  metrics?: string[];
  rounds?: number;
  timeBudget?: number;
  timeout?: number;
  seed?: number;
  pageMethod?: "A" | "B";
  breakdown?: boolean;
  out?: string;
  workDir?: string;
}

function planOf(flags: RunFlags): Plan {
  const fixtures = [...(flags.fixture ?? []), ...(flags.overHello ? ["hello"] : [])];
  return {
    ...EMPTY_PLAN,
    against: flags.against ?? null,
    budgets: flags.budget ?? [],
    ignoreBudgets: flags.budgets === false,
    shard: flags.shard === undefined ? null : parseShard(flags.shard),
    suites: flags.suite ?? [],
    fixtures,
    entries: flags.entry ?? [],
    config: flags.config ?? null,
    sweep: flags.sweep ?? false,
    expect: flags.expect ?? null,
    ready: flags.ready ?? null,
    variants:
      flags.variant ??
      ((fixtures.length > 0 || flags.entry) && !flags.suite && !flags.sweep && !flags.against
        ? [...DEFAULTS.variants]
        : []),
    commands: flags.command ?? [],
    names: flags.name ?? [],
    scenarios: flags.scenario ?? [],
    metrics: flags.metrics ?? [],
    rounds: flags.rounds ?? null,
    seed: flags.seed ?? DEFAULTS.seed,
    timeBudgetSeconds: flags.timeBudget ?? DEFAULTS.timeBudgetSeconds,
    timeoutSeconds: flags.timeout ?? DEFAULTS.timeoutSeconds,
    pageMethod: flags.pageMethod ?? null,
  };
}

export async function run(flags: RunFlags): Promise<void> {
  const plan = planOf(flags);
  // Made at the first save, so that a run refused for its flags leaves nothing behind.
  const outFolder = memoize(async (typed: string | undefined) => {
    const folder = await makeOutFolder(typed);
    // An earlier run's page must not stand beside this run's result.
    await rm(join(folder, "index.html"), { force: true });
    process.once("exit", (code) => code > 128 && console.error(`\nStopped. What was measured is in ${folder}.`));
    return folder;
  });
  const outPath = async (name: string) => join(await outFolder(flags.out), name);
  const save = async (result: Result) => saveResult(await outPath("result.json"), result);

  const workDir = flags.workDir ?? defaultWorkDir();
  const result = await withProgress((events) => runPlan(plan, { workDir, events, save }));
  // First, so that the figures are seen even if the disk is full.
  process.stdout.write(OUTPUT_FORMATS[flags.format](result, { color: wantsColor(), breakdown: flags.breakdown }));
  await save(result);
  const { renderPage } = await import("../../reports/html/page.js");
  await saveFile(await outPath("index.html"), await renderPage(result));
  console.error(`\nSaved ${await outPath("result.json")} and index.html beside it.`);
  process.exitCode = exitCodeOf(result);
}
