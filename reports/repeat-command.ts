import { join } from "shlex";
import { DEFAULTS } from "../harness/model/defaults.js";
import type { Check, Plan } from "../harness/model/result.js";

const unless = (value: number, usual: number): number | null => (value === usual ? null : value);

type Flags = Record<string, readonly string[] | string | number | boolean | null>;

function flagsOf(plan: Plan): Flags {
  return {
    config: plan.config,
    suite: plan.suites,
    entry: plan.entries,
    package: plan.packages ?? [],
    bin: plan.bin ?? null,
    "install-scripts": plan.installScripts ?? false,
    fixture: plan.fixtures,
    variant: plan.variants,
    command: plan.commands,
    name: plan.names,
    scenario: plan.scenarios,
    expect: plan.expect,
    ready: plan.ready,
    stdin: plan.stdin ?? null,
    state: plan.states ?? [],
    storage: plan.storage ?? [],
    sweep: plan.sweep,
    prefer: plan.prefer ?? null,
    metrics: plan.metrics.join(",") || null,
    rounds: plan.rounds,
    seed: unless(plan.seed, DEFAULTS.seed),
    "time-budget": unless(plan.timeBudgetSeconds, DEFAULTS.timeBudgetSeconds),
    timeout: unless(plan.timeoutSeconds, DEFAULTS.timeoutSeconds),
    "page-method": plan.pageMethod,
    baseline: plan.baseline,
    against: plan.against,
    build: plan.build ?? null,
    strict: plan.strict ?? false,
    secret: plan.secrets ?? [],
    budget: plan.budgets,
    "no-budgets": plan.ignoreBudgets,
    shard: plan.shard && `${plan.shard.index}/${plan.shard.count}`,
  };
}

function commandLine(command: string, flags: Flags): string {
  const words = Object.entries(flags).flatMap(([flag, given]) => {
    if (typeof given === "boolean") return given ? `--${flag}` : [];
    return [given ?? []].flat().flatMap((value) => [`--${flag}`, String(value)]);
  });
  return join(["bench", command, ...words]);
}

/** The command line that asks for the same plan. */
export const repeatCommand = (plan: Plan): string => commandLine("run", flagsOf(plan));

/** The flags that say what runs and how, which `bench profile` shares. It chooses its own number of rounds. */
const PROGRAM_FLAGS = new Set([
  ...["config", "entry", "package", "bin", "install-scripts", "fixture", "variant", "command", "name", "scenario"],
  ...["expect", "ready", "stdin", "state", "timeout", "against", "build", "secret"],
]);

/** The command line that profiles the same programs. `broken` names them where a suite or a sweep chose them. */
export function profileCommand(plan: Plan, broken: readonly Pick<Check, "fixture" | "variant">[]): string {
  const flags = Object.fromEntries(Object.entries(flagsOf(plan)).filter(([flag]) => PROGRAM_FLAGS.has(flag)));
  const named = (key: "fixture" | "variant") => [...new Set(broken.map((check) => check[key]))];
  if (plan.suites.length > 0) flags.fixture = named("fixture");
  if (plan.sweep || (plan.suites.length > 0 && plan.variants.length === 0)) flags.variant = named("variant");
  return commandLine("profile", flags);
}
