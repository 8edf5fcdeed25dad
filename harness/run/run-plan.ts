import { rm } from "node:fs/promises";
import { artifactLimitBytes, trimArtifacts } from "../cache/limit.js";
import { loadConfig } from "../config/load.js";
import { UsageError } from "../errors.js";
import type { Events } from "../events.js";
import { currentLoad, describeMachine } from "../measure/machine.js";
import { withoutVerdictsAcrossRoutes } from "../measure/phases/verdicts.js";
import { Unmeasurable } from "../native/launch.js";
import { HARNESS } from "../package.js";
import { loadWarnings, memoryWarnings } from "../results/doubts.js";
import { joinRows } from "../results/ledger.js";
import { type Machine, type Plan, RESULT_FORMAT, type Result } from "../results/schema.js";
import { resolveSuite } from "./catalogue.js";
import { machineLimit, narrowContext, openContext, type RunContext } from "./context.js";
import { FixtureLog } from "./fixture-log.js";
import { announce, forecast } from "./forecast.js";
import { shortenHome } from "./labels.js";
import { lineUp } from "./line-up.js";
import { type PlannedJob, planJobs } from "./plan-jobs.js";
import { readOnce } from "./read-once.js";
import { recordModules } from "./record-modules.js";
import { recordPages } from "./record-pages.js";
import { planHeats, runHeats } from "./rounds.js";
import { newFolder, withWorkFolder } from "./work-folder.js";

export interface RunOptions {
  workDir: string;
  events: Events;
  /** Called with what is known so far, each time there is more, so that a late failure loses little. */
  save(result: Result): Promise<void>;
}

function refuseIfNothingCanBeMeasured(context: RunContext): void {
  const limits = context.metrics.map((metric) => machineLimit(context, metric)?.message);
  if (limits.includes(undefined)) return;
  throw new UsageError(`This machine can give none of --metrics: ${[...new Set(limits)].join("; ")}`);
}

function assemble(context: RunContext, createdAt: string, machine: Machine, logs: readonly FixtureLog[]): Result {
  const { plan } = context;
  const rows = withoutVerdictsAcrossRoutes(joinRows(logs.map((log) => log.ledger.rows())));
  return {
    format: RESULT_FORMAT,
    harness: HARNESS,
    createdAt,
    complete: false,
    plan: {
      ...plan,
      variants: plan.variants.map(shortenHome),
      entries: plan.entries.map(shortenHome),
      config: plan.config && shortenHome(plan.config),
      commands: plan.commands.map(shortenHome),
      scenarios: plan.scenarios.map(shortenHome),
    },
    machine,
    engines: context.toolchains.records(),
    fixtures: logs.map((log) => log.fixture),
    artifacts: logs.flatMap((log) => log.artifacts),
    failures: logs.flatMap((log) => log.failures),
    warnings: [
      ...loadWarnings(machine),
      ...logs.flatMap((log) => [...log.warnings]),
      ...memoryWarnings(rows.measurements),
    ],
    ...rows,
    pages: logs.flatMap((log) => log.pages),
    modules: logs.flatMap((log) => log.modules),
  };
}

async function runJobs(jobs: readonly PlannedJob[], shared: RunContext, options: RunOptions): Promise<Result> {
  refuseIfNothingCanBeMeasured(shared);
  const { helper, workFolder, events } = shared;
  const limitBytes = artifactLimitBytes();
  await announce(await forecast(jobs.flatMap(({ workload }) => workload ?? [])), workFolder, events);
  const createdAt = new Date().toISOString();
  const prepared = [];
  for (const job of jobs) prepared.push({ job, ...(await job.prepare(shared, job.scenarios)) });
  const machine = await describeMachine(workFolder, helper instanceof Unmeasurable ? null : helper.pageBytes);

  const logs: FixtureLog[] = [];
  const save = () => options.save(assemble(shared, createdAt, machine, logs));
  for (const { job, hash, entrants } of prepared) {
    const context = narrowContext(shared, job.metrics, job.rounds);
    const labels = entrants.map(({ label }) => label);
    const log = new FixtureLog(job, hash, labels, context);
    logs.push(log);
    const { scenarios } = job;
    const heats = planHeats(scenarios, context);
    const folder = await newFolder(workFolder, "fixture");
    const starters = await lineUp(entrants, heats.length > 0, { scenarios, folder, log, context });
    await trimArtifacts(limitBytes);
    await readOnce(starters, scenarios, log, context);
    await save();
    const load = heats.length > 0 && starters.length > 0 ? await currentLoad() : null;
    if (load !== null) machine.load = Math.max(machine.load ?? 0, load);
    await runHeats(heats, starters, { log, context, save });
    recordPages(starters, log, context);
    recordModules(starters, log);
    await save();
    await rm(folder, { recursive: true });
  }
  return { ...assemble(shared, createdAt, machine, logs), complete: true };
}

/** Builds, proves and measures what the plan names. Failures of single variants are part of the result. */
export async function runPlan(typed: Plan, options: RunOptions): Promise<Result> {
  const config = await loadConfig(typed.config);
  const plan = { ...typed, suites: [...new Set(typed.suites.map((name) => resolveSuite(name, config).name))] };
  const jobs = planJobs(plan, config);
  const metrics = [...new Set(jobs.flatMap((job) => job.metrics))];
  return withWorkFolder(options.workDir, async (workFolder) => {
    const context = await openContext(plan, metrics, workFolder, options.events);
    try {
      return await runJobs(jobs, context, options);
    } finally {
      if (!(context.helper instanceof Unmeasurable)) await context.helper.close();
    }
  });
}
