import { slowestModules } from "../measure/phases/slowest.js";
import type { FixtureLog } from "./fixture-log.js";
import type { Starter } from "./line-up.js";

export function recordModules(starters: readonly Starter[], log: FixtureLog): void {
  for (const { label, isControl, trials } of starters) {
    if (isControl || log.ledger.isWithdrawn(label)) continue;
    for (const [scenario, { graph, moduleRounds }] of trials) {
      if (!graph || !moduleRounds) continue;
      const place = { fixture: log.fixture.name, variant: label, scenario: scenario.name };
      log.modules.push(...slowestModules(moduleRounds, graph.program.root).map((module) => ({ ...place, ...module })));
    }
  }
}
