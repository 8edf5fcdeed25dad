import { withoutVerdictsAcrossRoutes } from "../measure/phases/verdicts.js";
import { HARNESS } from "../package.js";
import { loadWarnings, memoryWarnings } from "../results/doubts.js";
import { joinRows } from "../results/ledger.js";
import { type Machine, RESULT_FORMAT, type Result } from "../results/schema.js";
import type { RunContext } from "./context.js";
import type { FixtureLog } from "./fixture-log.js";
import { shortenHome } from "./labels.js";

/** The result of a run so far. The gate speaks only at the end. */
export function assemble(
  context: RunContext,
  createdAt: string,
  machine: Machine,
  logs: readonly FixtureLog[],
): Result {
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
      baseline: plan.baseline && shortenHome(plan.baseline),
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
    checks: [],
    pages: logs.flatMap((log) => log.pages),
    modules: logs.flatMap((log) => log.modules),
  };
}
