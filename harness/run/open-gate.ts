import type { Config } from "../config/load.js";
import { UsageError } from "../errors.js";
import { Gate } from "../gate/gate.js";
import type { Budget } from "../gate/limits.js";
import { type Gated, planChecks } from "../gate/plan-checks.js";
import type { Plan, Result } from "../results/schema.js";
import { resolveFixture } from "./catalogue.js";

export interface Baseline {
  name: string;
  result: Result;
}

function scenariosOf(fixture: string, config: Config): string[] | undefined {
  try {
    return resolveFixture(fixture, config).scenarios.map(({ name }) => name.toLowerCase());
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}

/** Whether a budget is for a real fixture or scenario that the flags left out of this run. */
function isLeftOut({ fixture, scenario }: Budget, jobs: readonly Gated[], plan: Plan, config: Config): boolean {
  const measured = jobs.filter(({ name }) => fixture === undefined || name.toLowerCase() === fixture.toLowerCase());
  const has = (names: readonly string[] | undefined) =>
    !!names && (!scenario || names.includes(scenario.toLowerCase()));
  if (fixture !== undefined && measured.length === 0) return has(scenariosOf(fixture, config));
  const isRun = measured.some((job) => has(job.scenarios.map(({ name }) => name.toLowerCase())));
  // Other shards may hold the fixtures that it is for.
  return !isRun && (plan.shard !== null || measured.some(({ name }) => has(scenariosOf(name, config))));
}

export function openGate(
  jobs: readonly Gated[],
  budgets: readonly Budget[],
  { plan, config, baseline }: { plan: Plan; config: Config; baseline?: Baseline },
): Gate {
  const checks = planChecks(jobs, budgets, {
    hasBaseline: baseline !== undefined,
    isLeftOut: (budget) => isLeftOut(budget, jobs, plan, config),
  });
  return new Gate(checks, plan, baseline);
}
