// What comes before any figure: a gate's verdict, failures, and what was not checked.
import { exitCodeOf } from "../../harness/compare/exit-code.js";
import { worseWithoutBudget } from "../../harness/compare/gate/findings.js";
import { ExitCode } from "../../harness/model/errors.js";
import { isOfFailedScenario } from "../../harness/model/expectation.js";
import type { Failure, Result } from "../../harness/model/result.js";
import type { Notice, Tone } from "../blocks.js";
import { failureNotice } from "../comparison/notices.js";
import { brokenNotices, gateNotices, UNBUDGETED, UNDECIDED } from "../gate.js";
import { inertLines } from "../inert.js";
import { type Answer, type Passage, passagesOf } from "./answer.js";
import { brokenItems } from "./broken-budgets.js";
import { leadingMetrics } from "./findings.js";
import { counted, isWithoutVerdict, verdictOf } from "./verdict.js";
import { distinct, groupedBy, quoted, shortened, someOf, wordsAndName } from "./words.js";

/** A message opens with the cause, and goes on with all that the program printed. */
const MESSAGE_LINES = 4;

function failurePassage(failure: Failure): Passage {
  const lines = inertLines(failure.message).flatMap((line) => line.trim() || []);
  const rest = lines.splice(MESSAGE_LINES);
  const cut = rest.length > 0 ? ` (${counted(rest.length, "more line")} left out)` : "";
  return { lead: failureNotice(failure).text, tone: "bad", items: lines.length > 0 ? [lines.join(" ") + cut] : [] };
}

/** A sweep exists to find out which builds will do, so those that will not must leave room for the one to ship. */
function sweptNotices(
  { fixtures }: Result,
  rows: readonly Pick<Failure, "fixture" | "variant">[],
  what: string,
  tone: Tone,
): Notice[] {
  const labels = distinct(
    rows.map(({ fixture, variant }) => shortened(variant) + (fixtures.length > 1 ? ` (${shortened(fixture)})` : "")),
  );
  const text = `${counted(labels.length, "build")} ${what}: ${someOf(labels)}.`;
  return labels.length > 0 ? [{ kind: "notice", tone, text }] : [];
}

function verdictPassage(result: Result): Passage | undefined {
  if (isWithoutVerdict(result)) return undefined;
  const lead = `${verdictOf(result)}.`;
  const hasFailed = !result.complete || exitCodeOf(result) !== ExitCode.ok;
  return { lead, tone: hasFailed ? "bad" : lead.startsWith("Gate passed") ? "good" : "warning", items: [] };
}

/** Checks that share a reason share a line, which leaves room for other problems. */
function undecidedItems({ checks }: Result): string[] {
  const undecided = checks.filter(({ outcome }) => outcome === "undecided");
  return [...groupedBy(undecided, ({ reason = "no reason was recorded" }) => reason)].map(([reason, own]) => {
    const metrics = someOf(distinct(own.map(({ metric }) => wordsAndName(metric))));
    const variants = someOf(
      distinct(own.map(({ variant, fixture }) => `${shortened(variant)} (${shortened(fixture)})`)),
    );
    const scenarios = distinct(own.flatMap(({ scenario }) => (scenario === null ? [] : quoted(scenario))));
    return `${metrics} of ${variants}${scenarios.length > 0 ? ` in ${someOf(scenarios)}` : ""}: ${reason}`;
  });
}

/** One change moves many figures, which in words would fill a screen. Those that a reader knows are named first. */
export function shortGateNotices(result: Result, broken = brokenNotices(result, brokenItems)): Notice[] {
  const worse = worseWithoutBudget(result);
  const detail = someOf(distinct([...leadingMetrics(worse), ...worse.map(({ metric }) => metric)]).map(wordsAndName));
  return gateNotices(result, wordsAndName, broken).map((one) => (one.text === UNBUDGETED ? { ...one, detail } : one));
}

function gatePassages(result: Result): Passage[] {
  const broken = result.checks.filter(({ outcome }) => outcome === "broken");
  const inShort = result.plan.sweep ? sweptNotices(result, broken, "broke a budget", "bad") : undefined;
  return passagesOf(shortGateNotices(result, inShort)).map((passage) =>
    passage.lead === UNDECIDED ? { ...passage, items: undecidedItems(result) } : passage,
  );
}

/** The figures are then those of an error message, which a reader must know before reading them. */
export function failedScenarios({ warnings }: Result): Passage[] {
  const [first, ...others] = warnings.filter(isOfFailedScenario);
  const items =
    others.length > 0
      ? [`There ${others.length > 1 ? "are" : "is"} ${counted(others.length, "more warning")} like this.`]
      : [];
  return first ? [{ lead: `Warning: ${first.replace(/\s*\n\s*/g, " ")}`, tone: "warning", items }] : [];
}

export const areFailuresNews = (result: Result): boolean => result.plan.sweep && exitCodeOf(result) !== ExitCode.failed;

export function problemsOf(result: Result): Pick<Answer, "verdict" | "problems"> {
  const isNews = areFailuresNews(result);
  const failures = isNews
    ? passagesOf(sweptNotices(result, result.failures, "failed and cannot be recommended", "warning"))
    : result.failures.map(failurePassage);
  return {
    verdict: verdictPassage(isNews ? { ...result, failures: [] } : result),
    problems: [...failures, ...gatePassages(result), ...failedScenarios(result)],
  };
}
