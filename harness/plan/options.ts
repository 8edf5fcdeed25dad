import { DEFAULTS } from "../model/defaults.js";
import type { State } from "../model/program.js";
import type { Plan } from "../model/result.js";
import type { Preference } from "../model/result-sweep.js";
import { parseShard } from "../model/shard.js";
/** What to measure and how, named as the flags are. */
export interface PlanOptions {
  fixture?: string[];
  suite?: string[];
  baseline?: string;
  against?: string;
  budget?: string[];
  budgets?: boolean;
  strict?: boolean;
  secret?: string[];
  build?: string;
  shard?: string;
  entry?: string[];
  package?: string[];
  bin?: string;
  installScripts?: boolean;
  config?: string;
  sweep?: boolean;
  prefer?: Preference;
  expect?: string;
  ready?: string;
  stdin?: string;
  state?: State[];
  storage?: string[];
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
  pageMethod?: "A" | "B" | "C";
}

export function planOf(flags: PlanOptions): Plan {
  return {
    baseline: null,
    against: flags.against ?? null,
    budgets: flags.budget ?? [],
    ignoreBudgets: flags.budgets === false,
    shard: flags.shard === undefined ? null : parseShard(flags.shard),
    suites: flags.suite ?? [],
    fixtures: [...(flags.fixture ?? []), ...(flags.overHello ? ["hello"] : [])],
    entries: flags.entry ?? [],
    config: flags.config ?? null,
    sweep: flags.sweep ?? false,
    expect: flags.expect ?? null,
    ready: flags.ready ?? null,
    variants: flags.variant ?? [],
    commands: flags.command ?? [],
    names: flags.name ?? [],
    scenarios: flags.scenario ?? [],
    metrics: flags.metrics ?? [],
    rounds: flags.rounds ?? null,
    seed: flags.seed ?? DEFAULTS.seed,
    timeBudgetSeconds: flags.timeBudget ?? DEFAULTS.timeBudgetSeconds,
    timeoutSeconds: flags.timeout ?? DEFAULTS.timeoutSeconds,
    pageMethod: flags.pageMethod ?? null,
    packages: flags.package,
    bin: flags.bin,
    installScripts: flags.installScripts,
    stdin: flags.stdin,
    strict: flags.strict,
    secrets: flags.secret,
    build: flags.build,
    states: flags.state,
    storage: flags.storage,
    prefer: flags.prefer,
  };
}
