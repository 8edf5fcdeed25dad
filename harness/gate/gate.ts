import type { Rows } from "../results/ledger.js";
import type { Check, Plan, Result } from "../results/schema.js";
import { alphaPerTest, LOOKS, roundsForVerdict } from "../statistics/stop-rule.js";
import { causesOf } from "./causes.js";
import { type Finding, isAt, judgeCheck } from "./judge-check.js";
import type { PlannedCheck } from "./plan-checks.js";

/** Holds a run to its checks. With none, it changes nothing. */
export class Gate {
  readonly alpha: number;
  /** Fewer could give no verdict at this gate's confidence. */
  readonly leastRounds: number;
  private readonly freshRounds = new Map<PlannedCheck, Rows>();

  constructor(
    private readonly checks: readonly PlannedCheck[],
    plan: Plan,
    private readonly baseline: { name: string; result: Result } | undefined,
  ) {
    const gatedComparisons = checks.filter(({ metric }) => metric.class === "sampled").length;
    this.alpha = alphaPerTest({ looks: plan.rounds === null ? LOOKS.length : 1, gatedComparisons });
    this.leastRounds = LOOKS.find((look) => look >= roundsForVerdict(this.alpha)) ?? roundsForVerdict(this.alpha);
  }

  /** The checks that one series of rounds decides. */
  checksOn(fixture: string, scenario: string | null, metrics: readonly { name: string }[]): PlannedCheck[] {
    return this.checks.filter(
      ({ cell, metric }) =>
        metric.class === "sampled" &&
        cell.fixture === fixture &&
        cell.scenario === scenario &&
        metrics.some(({ name }) => name === cell.metric),
    );
  }

  judge(check: PlannedCheck, result: Result): Finding {
    return judgeCheck(check, result, this.baseline?.result, this.alpha);
  }

  /** A suspected regression fails the job only if rounds that had no part in raising the suspicion show it too. */
  needsFreshRounds(check: PlannedCheck, result: Result): boolean {
    const { outcome, isSettled, low } = this.judge(check, result);
    return outcome === "broken" || (outcome === "undecided" && !isSettled && low !== null);
  }

  keepFreshRounds(check: PlannedCheck, rows: Rows): void {
    this.freshRounds.set(check, rows);
  }

  conclude(result: Result): Check[] {
    const findings = this.checks.map((check) => ({ check, first: this.judge(check, result) }));
    const telling = findings.filter(({ check, first }) => !(check.isDefault && first.isMoot));
    // If that leaves nothing, the gate must not pass for want of checks.
    return (telling.length > 0 ? telling : findings).map(({ check, first }) => this.record(check, first, result));
  }

  private record(check: PlannedCheck, first: Finding, result: Result): Check {
    const { cell, metric, limit, from } = check;
    const fresh = this.freshRounds.get(check);
    const { isSettled: _, isMoot: __, ...finding } = fresh ? this.judge(check, { ...result, ...fresh }) : first;
    if (fresh && first.outcome === "broken" && finding.outcome === "held")
      finding.reason = "fresh rounds did not confirm it";
    const artifactOf = (of: Result | undefined, variant: string) =>
      of?.artifacts.find((row) => row.fixture === cell.fixture && row.variant === variant);
    const before =
      from === "baseline" ? artifactOf(this.baseline?.result, cell.variant) : from && artifactOf(result, from.variant);
    return {
      ...cell,
      unit: metric.unit,
      limit: limit.text,
      from: from === "baseline" ? `baseline ${this.baseline?.name}` : (from?.variant ?? null),
      ...finding,
      causes: finding.outcome === "broken" ? causesOf(before ?? undefined, artifactOf(result, cell.variant)) : [],
      freshRounds: fresh?.measurements
        .filter((row) => isAt(row, { ...cell, variant: row.variant }))
        .map(({ variant, samples }) => ({ variant, samples })),
    };
  }
}
