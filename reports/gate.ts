import { uncheckedOf, worseWithoutBudget } from "../harness/compare/gate/findings.js";
import { isAt } from "../harness/compare/rows.js";
import { metricOf } from "../harness/model/metrics.js";
import type { Check, Result } from "../harness/model/result.js";
import type { BehaviourChange, Unchecked } from "../harness/model/result-checks.js";
import type { Block, Notice, TableCell, Tone } from "./blocks.js";
import { causeLines } from "./causes.js";
import { isUnlikeValues } from "./comparison/cells.js";
import { predictedNotes } from "./comparison/predicted.js";
import { profileCommand } from "./repeat-command.js";
import { formatShare, formatValue } from "./units.js";

const TONES: Record<Check["outcome"], Tone> = { held: "good", broken: "bad", undecided: "warning" };

function placeOf({ variant, fixture, scenario }: Pick<Unchecked, "variant" | "fixture" | "scenario">): string {
  const where = [fixture ?? [], scenario ?? []].flat().join(", ");
  return variant === null ? where : `${variant}${where && ` (${where})`}`;
}
const valueText = (value: number | null, { unit }: Check): string =>
  value === null ? "n/a" : formatValue(value, unit);

function changeText({ ratio, low, high, value, referenceValue }: Check): string {
  if (ratio === null || value === null || referenceValue === null) return "";
  const interval =
    low === null || high === null || low === high ? "" : ` (${formatShare(low - 1)} to ${formatShare(high - 1)})`;
  return (
    formatShare(ratio - 1) + interval + (isUnlikeValues({ ratio }, referenceValue, value) ? " round by round" : "")
  );
}

/** A sentence without its full stop. */
export function brokenLine(check: Check): string {
  const value = valueText(check.value, check);
  const over = check.over === undefined ? "over" : `${formatValue(check.over, check.unit)} over`;
  const budget = `${over} its budget of ${check.limit}${check.freshRounds ? ", in fresh rounds too" : ""}`;
  const scenario = check.scenario === null ? "" : `${check.scenario}: `;
  if (check.from === null) return `${scenario}${check.metric} is ${value}, ${budget}`;
  const before = valueText(check.referenceValue, check);
  return `${scenario}${check.metric} went from ${before} to ${value}, ${changeText(check)}: ${budget}`;
}

const STREAMS = { stdout: "standard output", stderr: "standard error" };

function changeNotice(change: BehaviourChange): Notice {
  const { what, before, after, line, from } = change;
  if (what === "exitCode") {
    const text = `Gate failed: the exit code of ${placeOf(change)} changed from ${before} to ${after}, against ${from}`;
    return { kind: "notice", tone: "bad", text };
  }
  const text = `Output changed: ${placeOf(change)} prints something else to ${STREAMS[what]} than ${from}, so no gain of it is called better`;
  return {
    kind: "notice",
    tone: "warning",
    text,
    detail: line ? `line ${line} was ${before}\nand is now ${after}` : undefined,
  };
}

const UNCHECKED_TITLES: Record<Unchecked["state"], string> = {
  open: "Left open, and so not shown to hold",
  dropped: "Not checked, since this run left them out",
  replaced: "Not checked, since a limit of yours replaced them",
};

/** Limits that share a reason share a line. */
function uncheckedNotices(result: Result, nameOf: (metric: string) => string): Notice[] {
  return Object.entries(UNCHECKED_TITLES).flatMap(([state, text]): Notice[] => {
    const lines = new Map<string, Set<string>>();
    for (const row of uncheckedOf(result).filter((one) => one.state === state)) {
      const unit = metricOf(result, row.metric)?.unit;
      const figures = [row.referenceValue, row.value].flatMap((value) =>
        unit && typeof value === "number" ? formatValue(value, unit) : [],
      );
      const went = figures.length === 2 ? ` (it went from ${figures.join(" to ")})` : "";
      const ending = `${row.fixture === null && row.variant === null ? "" : ` of ${placeOf(row)}`}: ${row.reason}`;
      lines.set(ending, (lines.get(ending) ?? new Set<string>()).add(`${nameOf(row.metric)} ${row.limit}${went}`));
    }
    const detail = [...lines].map(([ending, limits]) => [...limits].join(", ") + ending).join("\n");
    return detail ? [{ kind: "notice", tone: "warning", text, detail, isList: true }] : [];
  });
}

const TIME_METRIC = /^(wall\.|cpu$|instructions$)/;

/** A broken size names its causes, and a broken time has none until it is profiled. */
function profileNotices({ checks, plan }: Result): Notice[] {
  const slow = checks.filter(({ outcome, metric }) => outcome === "broken" && TIME_METRIC.test(metric));
  if (slow.length === 0) return [];
  const text = `To see ${plan.against === null ? "where the time goes" : "which packages the time went to"}, run:`;
  return [{ kind: "notice", tone: "muted", text, detail: profileCommand(plan, slow), isCommand: true }];
}

export const UNDECIDED = "The gate could not decide";
export const UNBUDGETED = "Worse, but without a budget";

/** Broken checks of one variant share a notice, and their causes. */
export function brokenNotices(
  { checks }: Result,
  linesOf = (own: readonly Check[]) => [...own.map(brokenLine), ...causeLines(own)],
): Notice[] {
  const groups = new Map<string, Check[]>();
  for (const check of checks.filter(({ outcome }) => outcome === "broken")) {
    const title = `Gate failed: ${check.variant} (${check.fixture})${check.from === null ? "" : `, against ${check.from}`}`;
    groups.set(title, [...(groups.get(title) ?? []), check]);
  }
  return [...groups].map(
    ([text, own]): Notice => ({
      kind: "notice",
      tone: "bad",
      text,
      detail: linesOf(own).join("\n"),
      isList: true,
    }),
  );
}

/** All that a gate has to say, the gravest first. */
export function gateNotices(
  result: Result,
  nameOf = (metric: string) => metric,
  broken = brokenNotices(result),
): Notice[] {
  const { checks, changes = [] } = result;
  const warning = (text: string, lines: readonly string[]): Notice[] =>
    lines.length > 0 ? [{ kind: "notice", tone: "warning", text, detail: lines.join("\n"), isList: true }] : [];
  const undecided = checks.filter(({ outcome }) => outcome === "undecided");
  const worse = [...new Set(worseWithoutBudget(result).map(({ metric }) => nameOf(metric)))];
  return [
    ...broken,
    ...changes.map(changeNotice).sort((a, b) => Number(b.tone === "bad") - Number(a.tone === "bad")),
    ...profileNotices(result),
    ...warning(
      UNDECIDED,
      undecided.map((check) => `${nameOf(check.metric)} of ${placeOf(check)}: ${check.reason}`),
    ),
    ...warning(UNBUDGETED, worse.length > 0 ? [worse.join(", ")] : []),
    ...uncheckedNotices(result, nameOf),
  ];
}

function outcomeCell({ outcome, reason, isOpen }: Check): TableCell {
  if (outcome !== "held" || !reason) return { text: outcome, tone: TONES[outcome] };
  // A pass that needs explaining must not look like a plain one.
  return { text: `${isOpen ? "open" : "held"}: ${reason}`, tone: "warning" };
}

export function gateBlocks(result: Result): Block[] {
  const { checks } = result;
  if (checks.length === 0) return [];
  const titleOf = (check: Check) => placeOf(check) + (check.from === null ? "" : ` against ${check.from}`);
  const groups = [...new Set(checks.map(titleOf))].map((title) => ({
    title,
    rows: checks
      .filter((check) => titleOf(check) === title)
      .map((check) => [
        { text: check.metric },
        { text: check.from === null ? "" : valueText(check.referenceValue, check) },
        { text: valueText(check.value, check) },
        { text: check.from === null ? "" : changeText(check) },
        { text: check.limit },
        outcomeCell(check),
      ]),
  }));
  const figures = ["Before", "Now", "Change", "Budget"].map((title) => ({ title, align: "right" as const }));
  const columns = [
    { title: "Metric", align: "left" as const },
    ...figures,
    { title: "Outcome", align: "left" as const },
  ];
  return [
    {
      kind: "table",
      title: "Gate",
      columns,
      groups,
      notes: [
        "A budget is broken only where the whole interval lies beyond it.",
        ...predictedNotes(result.measurements.filter((row) => checks.some((check) => isAt(check, row)))),
      ],
    },
  ];
}
