import { isAt } from "../compare/rows.js";
import { INSTALLED_SIZE } from "../measure/probes/installed.js";
import { notRunOn } from "../model/artifact.js";
import type { Limit, PlannedCheck } from "../model/check.js";
import { UsageError, unknownName } from "../model/errors.js";
import { onStorage, type Scenario } from "../model/program.js";
import type { Cell, Plan } from "../model/result.js";
import type { Unchecked } from "../model/result-checks.js";
import { isStorageMetric } from "../model/result-storage.js";
import type { SweepBudget } from "../model/result-sweep.js";
import { shareOf } from "../model/shard.js";
import { realPathOf } from "../store/paths.js";
import { type Benchmark, foreignPlatformIn } from "./benchmarks.js";
import { type Budget, DEFAULT_BUDGETS, ownBand, parseBudget, STRICT_BUDGETS } from "./budgets.js";
import type { Config } from "./config/load.js";
import { resolveFixture, sameName } from "./names.js";
import { nameInState } from "./scenarios.js";

const admits = (wanted: string | undefined, name: string): boolean => wanted === undefined || sameName(wanted, name);

function budgetsIn(config: Config, parse: (metric: string, limit: string | number) => Budget[]): Budget[] {
  const declared = config.budgets ?? [];
  const groups = Array.isArray(declared) ? declared : [{ limits: declared }];
  return groups.flatMap(({ limits, ...scope }) =>
    Object.entries(limits).flatMap(([metric, limit]) => parse(metric, limit).map((one) => ({ ...one, ...scope }))),
  );
}

export function typedBudget(text: string): Budget {
  const [metric = "", limit] = text.split(/=(.*)/s, 2);
  if (limit === undefined)
    throw new UsageError(`--budget ${text} has no limit. Write METRIC=LIMIT, as in wall.warm=+5%.`);
  return parseBudget(metric, limit);
}

/** A program of the config keeps its budgets when it is given by its entry file. */
function underEntryNames(budget: Budget, benchmarks: readonly Benchmark[], config: Config): Budget[] {
  const name = Object.keys(config.programs ?? {}).find(
    (own) => budget.fixture !== undefined && sameName(own, budget.fixture),
  );
  const program = name === undefined ? undefined : resolveFixture(name, config);
  if (!program || "write" in program || benchmarks.some((one) => one.name === name)) return [budget];
  const isIt = (one: Benchmark) =>
    one.kind === "user" &&
    !config.programs?.[one.name] &&
    (realPathOf(one.entry) ?? one.entry) === (realPathOf(program.entry) ?? program.entry);
  const declaresIt = program.scenarios.some((scenario) => admits(budget.scenario, scenario.name));
  const renamed = benchmarks.filter(isIt).map((one) => ({ ...budget, fixture: one.name, isDeclared: declaresIt }));
  return renamed.length > 0 ? renamed : [budget];
}

/** `--state` adds to a scenario's name, and a budget for the scenario holds in each state. */
const isFor = (wanted: string | undefined, { name, state }: Scenario): boolean =>
  admits(wanted, name) ||
  (wanted !== undefined && state !== undefined && sameName(nameInState(wanted.trim(), state), name));

/** The names of the scenarios that a budget binds. One for a scenario holds on each storage. */
function scenariosOf({ metric, scenario: wanted }: Budget, { scenarios, storage = [] }: Benchmark): string[] {
  return scenarios.flatMap((scenario) =>
    (isStorageMetric(metric.name) ? onStorage(scenario, storage) : [scenario])
      .filter(({ name }) => isFor(wanted, scenario) || admits(wanted, name))
      .map(({ name }) => name),
  );
}

function checksOf(budget: Budget, benchmark: Benchmark, hasBaseline: boolean, isDefault: boolean): PlannedCheck[] {
  const { metric, limit } = budget;
  if (!admits(budget.fixture, benchmark.name) || !benchmark.metrics.includes(metric)) return [];
  const chosen = scenariosOf(budget, benchmark);
  const scenarios = metric.belongsToBuild && chosen.length > 0 ? [null] : chosen;
  // Base is only what head is compared with, so no budget binds it.
  const bound = benchmark.variants.filter(
    ({ label }) => !benchmark.variants.some(({ reference }) => reference === label),
  );
  const first = benchmark.variants[0]?.label;
  return bound.flatMap(({ label, reference }) => {
    const peer = reference ?? (hasBaseline || label === first ? undefined : first);
    const from = limit.kind === "absolute" ? null : peer === undefined ? "baseline" : { variant: peer };
    if (!admits(budget.variant, label) || (from === "baseline" && !hasBaseline)) return [];
    const cellIn = (scenario: string | null) => ({
      fixture: benchmark.name,
      variant: label,
      scenario,
      metric: metric.name,
    });
    return scenarios.map((scenario): PlannedCheck => ({ cell: cellIn(scenario), metric, limit, from, isDefault }));
  });
}

function noMatch(budget: Budget, benchmarks: readonly Benchmark[]): UsageError {
  const remedy = `The budget for ${budget.metric.name} matches nothing. Correct it, or run with --no-budgets.`;
  const own = benchmarks.filter(({ name }) => admits(budget.fixture, name));
  const axes = [
    ["fixture", budget.fixture, benchmarks.map(({ name }) => name)],
    [
      "scenario",
      budget.scenario,
      own.flatMap((one) => [
        ...one.scenarios.map(({ name }) => name),
        ...scenariosOf({ ...budget, scenario: undefined }, one),
      ]),
    ],
    ["variant", budget.variant, own.flatMap(({ variants }) => variants.map(({ label }) => label))],
  ] as const;
  for (const [axis, wanted, names] of axes) {
    if (wanted === undefined || names.some((name) => sameName(name, wanted))) continue;
    if (axis !== "variant") return unknownName(axis, wanted, names, remedy);
    return new UsageError(
      `The budget for ${budget.metric.name} matches nothing, since it is for the variant ${JSON.stringify(wanted)} ` +
        `and this run has ${[...new Set(names)].join(", ")}. Add it with --variant, correct the budget, or run with --no-budgets.`,
    );
  }
  const lacksStorage = isStorageMetric(budget.metric.name) && own.every(({ storage }) => !storage?.length);
  const cause = own.some(({ metrics }) => metrics.includes(budget.metric))
    ? `${budget.limit.text} needs something to grow from: give --against, --baseline or a second variant`
    : `this run does not measure it: ${lacksStorage ? "give --storage" : "add it to --metrics"}`;
  return new UsageError(
    `The budget for ${budget.metric.name} matches nothing, since ${cause}, or run with --no-budgets.`,
  );
}

/** What belongs to the build is part of every scenario. */
const isSameRun = (one: Cell, other: Cell): boolean =>
  one.fixture === other.fixture &&
  one.variant === other.variant &&
  (one.scenario ?? other.scenario) === (other.scenario ?? one.scenario);

/** Where none of the usual ones is measured, whatever was asked for is gated, as a gate without checks always passes. */
function defaultBudgets({ metrics }: Benchmark, isStrict: boolean): readonly Budget[] {
  const isMeasured = ({ metric }: Budget) => metrics.includes(metric);
  const usual = [...DEFAULT_BUDGETS, ...(isStrict ? STRICT_BUDGETS : [])].filter(isMeasured);
  if (DEFAULT_BUDGETS.some(isMeasured)) return usual;
  const others = metrics.filter((metric) => metric.hasDirection && !usual.some((budget) => budget.metric === metric));
  return [...usual, ...others.map(ownBand)];
}

/** What the flags left out of this run, if a budget that matches nothing is for a real program or scenario. */
function leftOut(budget: Budget, benchmarks: readonly Benchmark[], config: Config): "program" | "scenario" | undefined {
  const hasIt = ({ scenarios }: Pick<Benchmark, "scenarios">) => scenarios.some((one) => isFor(budget.scenario, one));
  const declaresIt = (name: string) => {
    try {
      return hasIt(resolveFixture(name, config));
    } catch (error) {
      if (error instanceof UsageError) return false;
      throw error;
    }
  };
  const measured = benchmarks.filter(({ name }) => admits(budget.fixture, name));
  if (budget.fixture !== undefined && measured.length === 0) return declaresIt(budget.fixture) ? "program" : undefined;
  const isDeclared = budget.isDeclared || measured.some(({ name }) => declaresIt(name));
  return isDeclared && !measured.some(hasIt) ? "scenario" : undefined;
}

function notChecked(budget: Budget, state: Unchecked["state"], reason: string): Unchecked {
  const { fixture = null, variant = null, scenario = null, metric, limit } = budget;
  return { fixture, variant, scenario, metric: metric.name, limit: limit.text, state, reason };
}

const replaced = ({ cell, limit }: PlannedCheck, reason: string): Unchecked => ({
  ...cell,
  limit: limit.text,
  state: "replaced",
  reason,
});

/** The checks of a run, and the limits that it will not be held to. */
export interface GatePlan {
  checks: PlannedCheck[];
  unchecked: Unchecked[];
  sweepBudgets?: SweepBudget[];
}

const keyOf = ({ cell, limit }: PlannedCheck): string => JSON.stringify([cell, limit.kind]);

/** Of the budgets that match one figure, the last ceiling and the last limit on growth hold. */
function ownChecks(benchmarks: readonly Benchmark[], plan: Plan, config: Config): GatePlan {
  const isIgnored = plan.ignoreBudgets || plan.sweep;
  const declared = isIgnored
    ? []
    : budgetsIn(config, (metric, limit) => [parseBudget(metric, limit)]).flatMap((budget) =>
        underEntryNames(budget, benchmarks, config),
      );
  const typed = plan.budgets.map(typedBudget);
  const checks = new Map<string, PlannedCheck>();
  const unchecked: Unchecked[] = [];
  for (const budget of [...declared, ...typed]) {
    const matches = benchmarks.flatMap((benchmark) => checksOf(budget, benchmark, plan.baseline !== null, false));
    if (matches.length === 0) {
      const missing = leftOut(budget, benchmarks, config);
      if (!missing) throw noMatch(budget, benchmarks);
      // Another program can have a job of its own. This one has not been held to all its budgets.
      const state = missing === "scenario" && plan.strict ? "open" : "dropped";
      unchecked.push(notChecked(budget, state, `this run does not measure that ${missing}`));
    }
    for (const check of matches) {
      const key = keyOf(check);
      const earlier = checks.get(key);
      if (earlier && typed.includes(budget)) unchecked.push(replaced(earlier, `--budget gives ${budget.limit.text}`));
      checks.set(key, check);
    }
  }
  return { checks: [...checks.values()], unchecked };
}

/**
 * The config's ceilings, which rule modes out of a sweep's recommendation and fail nothing. Its limits on growth are
 * for one commit against another, and say nothing of modes.
 */
function sweepBudgetsIn(all: readonly Benchmark[], config: Config, typed: readonly PlannedCheck[]): SweepBudget[] {
  const ceilings = budgetsIn(config, (metric, limit) => [parseBudget(metric, limit)])
    .flatMap((budget) => underEntryNames(budget, all, config))
    .filter(({ limit }) => limit.kind === "absolute");
  const matches = ceilings.flatMap(({ variant, ...budget }) =>
    all
      // One on a metric that the sweep does not measure is kept, to be shown as not checked.
      .flatMap((benchmark) => checksOf(budget, { ...benchmark, metrics: [budget.metric] }, false, false))
      .filter(({ cell }) =>
        [cell.variant, cell.variant.replace(/:[^:]*$/, "")].some((label) => admits(variant, label)),
      ),
  );
  const last = new Map(matches.map((check) => [keyOf(check), check]));
  for (const check of typed) last.delete(keyOf(check));
  return [...last.values()].map(({ cell, limit }) => ({ ...cell, limit }));
}

/** A budget that could not be read gated nothing, and the change that mends it must be able to pass. */
function ifReadable(metric: string, limit: string | number): Budget[] {
  try {
    return [parseBudget(metric, limit)];
  } catch (error) {
    if (error instanceof UsageError) return [];
    throw error;
  }
}

function isLooser(now: Limit, then: Limit): boolean {
  if (now.kind === "absolute") return then.kind === "absolute" && now.most > then.most;
  return then.kind === "growth" && (now.band.relative > then.band.relative || now.band.absolute > then.band.absolute);
}

/** The limits that held at `--against`, and that the present config has removed or loosened. */
export function loosenedBudgets(all: readonly Benchmark[], plan: Plan, then: Config, now: Config): Unchecked[] {
  if (plan.ignoreBudgets) return [];
  const matchesOf = (budget: Budget) => all.flatMap((benchmark) => checksOf(budget, benchmark, false, false));
  const read = (config: Config) => {
    const budgets = budgetsIn(config, ifReadable).flatMap((budget) => underEntryNames(budget, all, config));
    return { budgets, checks: new Map(budgets.flatMap(matchesOf).map((check) => [keyOf(check), check])) };
  };
  const [before, after] = [read(then), read(now)];
  const removed = `the config at ${plan.against} had it, and yours does not`;
  const loosened = [...before.checks].flatMap(([key, check]): Unchecked[] => {
    const limit = after.checks.get(key)?.limit;
    if (!limit) return [{ ...replaced(check, removed), state: "dropped" }];
    const reason = `the config at ${plan.against} had it, and yours loosens it to ${limit.text}`;
    return isLooser(limit, check.limit) ? [replaced(check, reason)] : [];
  });
  // A first limit on growth takes the place of the default one, which is all that bound that commit.
  const defaults = all.flatMap((benchmark) =>
    defaultBudgets(benchmark, plan.strict ?? false).flatMap((budget) => checksOf(budget, benchmark, false, true)),
  );
  const growthThen = [...before.checks.values()].filter(({ limit }) => limit.kind === "growth");
  const heldThen = (check: PlannedCheck) => plan.strict || !growthThen.some(({ cell }) => isSameRun(cell, check.cell));
  const overridden = defaults.filter(heldThen).flatMap((check) => {
    const limit = before.checks.has(keyOf(check)) ? undefined : after.checks.get(keyOf(check))?.limit;
    if (!limit || !isLooser(limit, check.limit)) return [];
    return replaced(check, `it was the default at ${plan.against}, and your config loosens it to ${limit.text}`);
  });
  const scopeOf = ({ fixture, scenario, variant, metric, limit }: Budget) =>
    JSON.stringify([fixture, scenario, variant, metric.name, limit.kind]);
  const isKept = (budget: Budget) =>
    after.budgets.some((other) => scopeOf(other) === scopeOf(budget) && !isLooser(other.limit, budget.limit));
  const unmatched = before.budgets.filter((budget) => matchesOf(budget).length === 0 && !isKept(budget));
  const rows = [...loosened, ...overridden, ...unmatched.map((budget) => notChecked(budget, "dropped", removed))];
  return rows.filter(({ fixture }) => isInShard(fixture, all, plan));
}

/** What is for no program of the run belongs to every shard. */
function isInShard(fixture: string | null, all: readonly Benchmark[], { shard }: Plan): boolean {
  const isIt = ({ name }: Benchmark) => name === fixture;
  return shareOf(all, shard).some(isIt) || !all.some(isIt);
}

const needsRun = ({ metric }: PlannedCheck): boolean => !metric.belongsToBuild || metric === INSTALLED_SIZE;

/** A default limit that a build for another platform cannot be held to. It stays if no other limit binds that build. */
function whyNotOfTarget(check: PlannedCheck, benchmark: Benchmark, all: readonly PlannedCheck[]): string | undefined {
  const platform = foreignPlatformIn(benchmark, check.cell.variant);
  if (platform === undefined || !needsRun(check)) return undefined;
  return all.some((other) => !needsRun(other) && isSameRun(other.cell, check.cell)) ? notRunOn(platform) : undefined;
}

/** Those of the plan's shard of `all`. Throws `UsageError` for a budget that is for nothing that exists. */
export function planChecks(all: readonly Benchmark[], plan: Plan, config: Config): GatePlan {
  const { checks, unchecked } = ownChecks(all, plan, config);
  const growth = checks.filter(({ from }) => from !== null);
  const hasBaseline = plan.baseline !== null;
  for (const benchmark of all.filter(({ variants }) => hasBaseline || variants.some(({ reference }) => reference))) {
    const defaults = defaultBudgets(benchmark, plan.strict ?? false);
    const usual = defaults.flatMap((budget) => checksOf(budget, benchmark, hasBaseline, true));
    for (const check of usual) {
      if (growth.some(({ cell }) => isAt(cell, check.cell))) continue;
      const reason = whyNotOfTarget(check, benchmark, [...growth, ...usual]);
      if (reason) unchecked.push({ ...replaced(check, reason), state: "dropped" });
      else if (plan.strict || !growth.some(({ cell }) => isSameRun(cell, check.cell))) checks.push(check);
      else unchecked.push(replaced(check, "--strict keeps the default limits beside yours"));
    }
    for (const budget of DEFAULT_BUDGETS.filter(
      ({ metric }) => !benchmark.metrics.includes(metric) && metric !== INSTALLED_SIZE,
    )) {
      unchecked.push(
        notChecked({ ...budget, fixture: benchmark.name }, "dropped", "the metrics of this run leave them out"),
      );
    }
  }
  if (plan.strict && checks.length === 0) {
    throw new UsageError("--strict has nothing to gate. Give --against, --baseline or a budget.");
  }
  const isOurs = (fixture: string | null) => isInShard(fixture, all, plan);
  return {
    checks: checks.filter(({ cell }) => isOurs(cell.fixture)),
    unchecked: unchecked.filter(({ fixture }) => isOurs(fixture)),
    ...(plan.sweep &&
      !plan.ignoreBudgets && { sweepBudgets: sweepBudgetsIn(shareOf(all, plan.shard), config, checks) }),
  };
}
