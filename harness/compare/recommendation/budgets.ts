import { metricOf } from "../../model/metrics.js";
import type { Check, Result } from "../../model/result.js";
import type { SweepBudget } from "../../model/result-sweep.js";
import { alphaOfRun } from "../../statistics/stop-rule.js";
import { judgeCheck } from "../gate/judge-check.js";
import { isAt } from "../rows.js";

/** A budget that a build broke, or was not shown to keep. */
export type BudgetDoubt = Pick<Check, "metric" | "scenario" | "limit" | "value" | "reason" | "from"> & {
  isBroken: boolean;
};

type Ruled = Pick<Check, "metric" | "scenario" | "limit" | "value" | "reason" | "from" | "outcome" | "isOpen">;

function judgeBudget(result: Result, { limit, ...cell }: SweepBudget): Ruled {
  const known = { ...cell, limit: limit.text };
  const metric = metricOf(result, cell.metric);
  if (!metric) return { ...known, from: null, value: null, outcome: "undecided", reason: "it was not measured" };
  const reference = result.fixtures.find(({ name }) => name === cell.fixture)?.variants[0] ?? "";
  const from = limit.kind === "growth" ? { variant: reference } : null;
  const check = { cell, metric, limit, from, isDefault: false };
  return {
    ...known,
    from: from?.variant ?? null,
    ...judgeCheck(check, result, undefined, alphaOfRun(result.plan.rounds)),
  };
}

/** From the gate's checks and the sweep's own budgets. One of the latter replaces a check of the same figure and kind. */
export function budgetDoubts(result: Result, fixture: string, variant: string): BudgetDoubt[] {
  const isOwn = (row: Pick<Check, "fixture" | "variant">) => row.fixture === fixture && row.variant === variant;
  const budgets = (result.sweepBudgets ?? []).filter(isOwn);
  const isReplaced = (check: Check) =>
    budgets.some((budget) => isAt(budget, check) && (budget.limit.kind === "absolute") === (check.from === null));
  const rulings: Ruled[] = [
    ...result.checks.filter((check) => isOwn(check) && !isReplaced(check)),
    ...budgets.map((budget) => judgeBudget(result, budget)),
  ];
  return rulings
    .filter(({ outcome, isOpen }) => outcome !== "held" || isOpen)
    .map(({ metric, scenario, limit, value, reason, from, outcome }) => ({
      ...{ metric, scenario, limit, value, reason, from },
      isBroken: outcome === "broken",
    }));
}
