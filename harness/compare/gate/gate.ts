import { isDeepStrictEqual } from "node:util";
import type { PlannedCheck } from "../../model/check.js";
import type { Check, Measurement, Plan, Result } from "../../model/result.js";
import type { Unchecked } from "../../model/result-checks.js";
import { alphaOfRun, LOOKS, roundsForVerdict } from "../../statistics/stop-rule.js";
import { changesAcross, heedChanges } from "../behaviour.js";
import { inSeries, rowAt } from "../rows.js";
import { causesOfCheck } from "./causes.js";
import { judgeCheck, type Ruling } from "./judge-check.js";

const sampledRows = ({ measurements, controls }: Result): Measurement[] => [...measurements, ...controls];

const isSuspect = ({ outcome, lies }: Ruling): boolean => lies !== undefined && outcome !== "held";

/** A regression fails the job only if both series show it, and passes only if the fresh one rules it out. */
function afterBoth(first: Ruling, fresh: Ruling): Ruling {
  const wasBeyond = first.lies === "beyond";
  if (wasBeyond ? fresh.outcome === "held" && fresh.lies === "across" : fresh.outcome === "broken")
    return { ...fresh, outcome: "undecided", reason: "only one of two series of rounds showed a regression" };
  return wasBeyond && fresh.outcome === "held" ? { ...fresh, reason: "fresh rounds did not confirm it" } : fresh;
}

/** Holds a run to its checks. With none, it changes nothing. */
export class Gate {
  /** Fewer could give no verdict at this gate's confidence. */
  readonly leastRounds: number;
  private readonly alpha: number;
  private readonly sampled: PlannedCheck[];
  private readonly firstRounds = new Map<PlannedCheck, { ruling: Ruling; rows: Measurement[] }>();

  constructor(
    private readonly checks: readonly PlannedCheck[],
    private readonly plan: Plan,
    private readonly baseline: { name: string; result: Result } | undefined,
  ) {
    this.sampled = checks.filter(({ metric }) => metric.class === "sampled");
    this.alpha = alphaOfRun(plan.rounds, this.sampled.length);
    this.leastRounds = LOOKS.find((look) => look >= roundsForVerdict(this.alpha)) ?? roundsForVerdict(this.alpha);
  }

  /**
   * For a metric's rows, so that the table shows the very interval that is gated. `rounds` are the benchmark's, which
   * a suite may fix where the plan does not.
   */
  alphaFor(fixture: string, scenario: string | null, name: string, rounds: number | null): number {
    return this.checksOn(fixture, scenario, [{ name }]).length > 0 ? this.alpha : alphaOfRun(rounds);
  }

  /** The checks that one series of rounds decides. */
  checksOn(fixture: string, scenario: string | null, metrics: readonly { name: string }[]): PlannedCheck[] {
    return this.sampled.filter(({ cell }) =>
      metrics.some(({ name }) => inSeries(cell, { fixture, scenario, metric: name })),
    );
  }

  /** Whether more rounds could change an outcome. */
  isOpen(checks: readonly PlannedCheck[], result: Result): boolean {
    return checks.some((check) => this.judge(check, result).isOpen);
  }

  /** A suspected regression fails the job only if rounds that had no part in raising the suspicion show it too. */
  needsFreshRounds(checks: readonly PlannedCheck[], result: Result): boolean {
    return checks.some((check) => isSuspect(this.judge(check, result)));
  }

  /** To be called with all the checks of a series, before fresh rounds replace its rows. */
  keepFirstRounds(checks: readonly PlannedCheck[], result: Result): void {
    for (const check of checks) {
      const { fixture, scenario } = check.cell;
      const rows = sampledRows(result).filter((row) => row.fixture === fixture && row.scenario === scenario);
      this.firstRounds.set(check, { ruling: this.judge(check, result), rows: structuredClone(rows) });
    }
  }

  /** The whole result: with its checks, what it left unchecked, and no gain that came with a change of behaviour. */
  conclude(result: Result): Result {
    const all = this.checks.map((check) => ({ check, ruling: this.judge(check, result) }));
    const excused = all.filter(({ check, ruling }) => check.isDefault && ruling.isExcused && !this.plan.strict);
    // If that left no limit on growth, the gate would pass for want of checks.
    const open = excused.length < all.filter(({ check }) => check.from !== null).length ? excused : [];
    const unchecked = open.map(({ check, ruling }): Unchecked => {
      const reason = `${ruling.reason}. Gate a changed program's times and memory with --against`;
      return {
        ...check.cell,
        limit: check.limit.text,
        state: "open",
        reason,
        value: ruling.value,
        referenceValue: ruling.referenceValue,
      };
    });
    const inRun = result.changes ?? [];
    const across = this.baseline ? changesAcross(this.baseline.result, result, `baseline ${this.baseline.name}`) : [];
    return {
      ...result,
      comparisons: result.comparisons.map((row) => heedChanges(row, inRun, result)),
      checks: all.filter((one) => !open.includes(one)).map(({ check, ruling }) => this.record(check, ruling, result)),
      unchecked: [...unchecked, ...(result.unchecked ?? [])],
      changes: [...inRun, ...across],
    };
  }

  private judge(check: PlannedCheck, result: Result): Ruling {
    return judgeCheck(check, result, this.baseline?.result, this.alpha);
  }

  private record(check: PlannedCheck, latest: Ruling, result: Result): Check {
    const { cell, metric, limit, from } = check;
    const first = this.firstRounds.get(check);
    const { lies: _, isOpen, isExcused: __, ...ruling } = first ? afterBoth(first.ruling, latest) : latest;
    const before =
      from === "baseline"
        ? this.baseline && { result: this.baseline.result, variant: cell.variant }
        : from && { result, variant: from.variant };
    const isReplaced = (row: Measurement) => !isDeepStrictEqual(row.samples, rowAt(sampledRows(result), row)?.samples);
    const replaced = first && isSuspect(first.ruling) ? first.rows.filter(isReplaced) : undefined;
    const fresh = first && result.measurements.filter((row) => inSeries(row, cell));
    return {
      ...cell,
      unit: metric.unit,
      limit: limit.text,
      ...(check.isDefault && { isDefault: true }),
      from: from === "baseline" ? `baseline ${this.baseline?.name}` : (from?.variant ?? null),
      ...ruling,
      ...(isOpen && ruling.outcome === "held" && (this.plan.strict ? { outcome: "undecided" } : { isOpen })),
      ...(ruling.outcome === "broken" ? causesOfCheck(cell, result, before ?? undefined) : { causes: [] }),
      freshRounds: fresh?.map(({ variant, samples }) => ({ variant, samples })),
      firstRounds: replaced?.map(({ variant, metric, samples, positions }) => ({
        variant,
        metric,
        samples,
        positions,
      })),
    };
  }
}
