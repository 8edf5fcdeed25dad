import { exitCodeOf } from "../../harness/compare/exit-code.js";
import { uncheckedOf, worseWithoutBudget } from "../../harness/compare/gate/findings.js";
import { ExitCode } from "../../harness/model/errors.js";
import type { Result } from "../../harness/model/result.js";
import { warningNotices } from "../comparison/notices.js";

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A warning can say that a check held only because it saw nothing, as where base is head or a scenario was removed. */
export const warningsQualifyVerdict = ({ checks }: Result): boolean => checks.length > 0;

/** All that keeps a result from being a clean pass, the gravest first. */
function findingsOf(result: Result): string[] {
  const { checks, failures, changes = [] } = result;
  const withOutcome = (wanted: string) => checks.filter(({ outcome }) => outcome === wanted).length;
  const inState = (wanted: string) => uncheckedOf(result).filter(({ state }) => state === wanted).length;
  const counts: [number, string, string?][] = [
    [failures.length, "failure"],
    [withOutcome("broken"), "broken budget"],
    [changes.filter(({ what }) => what === "exitCode").length, "changed exit code"],
    [changes.filter(({ what }) => what !== "exitCode").length, "changed output"],
    [withOutcome("undecided"), "undecided check"],
    [inState("open"), "open check"],
    [inState("dropped"), "dropped check"],
    [inState("replaced"), "replaced check"],
    [worseWithoutBudget(result).length, "worse figure", " without a budget"],
    [warningsQualifyVerdict(result) ? warningNotices(result).length : 0, "warning"],
  ];
  return counts.flatMap(([count, noun, rest = ""]) => (count > 0 ? counted(count, noun) + rest : []));
}

const TITLES: Record<number, string> = {
  [ExitCode.checkFailed]: "Gate failed",
  [ExitCode.nothingMeasured]: "Nothing was measured",
  [ExitCode.failed]: "The run failed",
  [ExitCode.undecided]: "The gate could not decide",
};

/** A run that had nothing to check, and in which nothing went wrong. */
export const isWithoutVerdict = (result: Result): boolean =>
  result.complete && exitCodeOf(result) === ExitCode.ok && result.checks.length + findingsOf(result).length === 0;

/** It holds no text of the user's, so it is short, and counts what a cut comment no longer shows. */
export function verdictOf(result: Result): string {
  const findings = findingsOf(result).join(", ");
  const title = result.complete ? TITLES[exitCodeOf(result)] : "The run did not finish";
  if (title) return findings ? `${title}: ${findings}` : title;
  if (findings) return `No check failed, but look at this: ${findings}`;
  const { length } = result.checks;
  return length > 0 ? `Gate passed: ${counted(length, "check")} held` : "Measured, with no budget to check";
}
