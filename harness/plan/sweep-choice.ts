// `--prefer` and `--budget` for a sweep that is already stored.

import { UsageError } from "../model/errors.js";
import type { Result } from "../model/result.js";
import type { Preference, SweepBudget } from "../model/result-sweep.js";
import { typedBudget } from "./checks.js";

export interface SweepChoice {
  prefer?: Preference;
  budget?: string[];
}

function budgetsFor({ measurements, fixtures }: Result, text: string): SweepBudget[] {
  const { metric, limit } = typedBudget(text);
  const rows = measurements.filter((row) => row.metric === metric.name);
  if (rows.length === 0) {
    const known = [...new Set(measurements.map((row) => row.metric))].join(", ");
    throw new UsageError(
      `This sweep did not measure ${metric.name}, so it cannot be held to a budget. It has ${known}.`,
    );
  }
  // Growth is from the first mode, as in a run.
  const isFirst = (row: Pick<SweepBudget, "fixture" | "variant">) =>
    fixtures.some(({ name, variants }) => name === row.fixture && variants[0] === row.variant);
  return rows
    .filter((row) => limit.kind === "absolute" || !isFirst(row))
    .map(({ fixture, variant, scenario }) => ({ fixture, variant, scenario, metric: metric.name, limit }));
}

/** The result as if its run had been given these. A budget replaces a stored one of the same figure and kind. */
export function withSweepChoice(result: Result, { prefer, budget = [] }: SweepChoice): Result {
  if (prefer === undefined && budget.length === 0) return result;
  if (!result.plan.sweep) {
    throw new UsageError(
      `${prefer ? "--prefer" : "--budget"} chooses among the builds of a sweep, and this result is not one. Make one with bench run --sweep.`,
    );
  }
  const all = [...(result.sweepBudgets ?? []), ...budget.flatMap((text) => budgetsFor(result, text))];
  const keyOf = ({ fixture, variant, scenario, metric, limit }: SweepBudget) =>
    JSON.stringify([fixture, variant, scenario, metric, limit.kind]);
  const sweepBudgets = [...new Map(all.map((one) => [keyOf(one), one])).values()];
  return { ...result, plan: { ...result.plan, prefer: prefer ?? result.plan.prefer ?? "time" }, sweepBudgets };
}
