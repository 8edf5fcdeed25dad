// What a reader must know before trusting a recommendation.

import type { Candidate, Recommendation } from "../../harness/compare/recommendation/index.js";
import { rowAt } from "../../harness/compare/rows.js";
import { CONTROL_MOVED, TOO_FEW_ROUNDS } from "../../harness/compare/verdict.js";
import { UNPROVEN_OPTION } from "../../harness/model/artifact.js";
import { isOfFailedScenario } from "../../harness/model/expectation.js";
import { metricOf } from "../../harness/model/metrics.js";
import type { Result } from "../../harness/model/result.js";
import type { Preference } from "../../harness/model/result-sweep.js";
import { listOf } from "../list.js";
import { formatValue } from "../units.js";
import { brokenBudget } from "./costs.js";

const BUILDS_NAMED = 2;
const GOALS: Record<Preference, { metric: string; words: string; tieBreak: string }> = {
  time: { metric: "wall.warm", words: "start-up time", tieBreak: "size, then simplicity" },
  size: { metric: "size.compressed", words: "size", tieBreak: "time, then simplicity" },
  memory: { metric: "rss.peak", words: "memory", tieBreak: "time, size, then simplicity" },
};

export const FAILURES: Record<Recommendation["failed"][number]["kind"], string> = {
  "build-failed": "its build failed",
  "download-failed": "its download failed",
  "other-platform": "it cannot run here",
  "rejected-cache": "its cache was rejected",
  "run-failed": "it failed to run",
  "wrong-output": "it printed the wrong output",
};

const REWRITTEN = "it works only once coldbench has rewritten its import() or import.meta, which no command does";

const named = (labels: readonly string[]): string =>
  labels.length > BUILDS_NAMED ? `${labels.length} other builds` : listOf(labels);

/** Undefined for a build that may be recommended. */
export function whyRuledOut(result: Result, { budgets, isRewritten }: Candidate): string | undefined {
  const broken = budgets.find(({ isBroken }) => isBroken);
  return broken ? brokenBudget(result, broken) : isRewritten ? REWRITTEN : undefined;
}

function closeCall({ prefer, unsure, ties, builds }: Recommendation): string | undefined {
  const { metric, words, tieBreak } = GOALS[prefer];
  if (!builds.some(({ figures }) => figures.some((one) => one.metric === metric)))
    return `This run has no figure for ${words}, so the choice went by ${tieBreak}.`;
  if (unsure.length === 0)
    return ties.length > 0 ? `It ties with ${named(ties)} in ${words}, so the choice went by ${tieBreak}.` : undefined;
  const reasons = unsure.flatMap(({ differences }) => differences.map(({ reason = "" }) => reason));
  const [cause, remedy] = reasons.some((reason) => reason.startsWith(TOO_FEW_ROUNDS))
    ? ["There were too few rounds to", "Run again without --rounds."]
    : reasons.includes(CONTROL_MOVED)
      ? ["The machine was too noisy to", "Run again when it is quiet."]
      : ["These rounds cannot", "More --rounds may change it."];
  const others = named(unsure.map(({ variant }) => variant));
  return `${cause} tell it from ${others} in ${words}, so the choice went by ${tieBreak}. ${remedy}`;
}

function openBudgets(result: Result, { builds, variant }: Recommendation): string[] {
  const open = builds.find((build) => build.variant === variant)?.budgets ?? [];
  const limits = [...new Set(open.map(({ metric, limit }) => `${metric} ${limit}`))];
  return open.slice(0, 1).map(({ metric, value, reason }) => {
    const unit = metricOf(result, metric)?.unit;
    const figure = unit && value !== null ? ` Its ${metric} was ${formatValue(value, unit)}.` : "";
    return `It was not shown to keep the budget ${listOf(limits)}: ${reason}.${figure}`;
  });
}

/** A build that runs on an installed engine is sized with that engine, as if it had to ship it. */
function installedEngine(result: Result, { fixture, builds, variant }: Recommendation): string | undefined {
  const artifacts = result.artifacts.filter(
    (row) => row.fixture === fixture && builds.some((one) => one.variant === row.variant),
  );
  const unbuilt = artifacts.filter(({ buildCommands }) => buildCommands.length === 0);
  const shown = unbuilt.find((row) => row.variant === variant) ?? unbuilt[0];
  if (!shown || unbuilt.length === artifacts.length) return undefined;
  const own = shown.regions.filter(({ name }) => name === "payload.source").reduce((sum, { bytes }) => sum + bytes, 0);
  return `Sizes include the engine. With ${shown.variant}, users who have it installed need only your ${formatValue(own, "bytes")} of files.`;
}

/** A sweep of Bun alone, the default, says nothing of the package on Node, which is what its users have today. */
function untriedNode({ fixtures, engines, measurements }: Result, { fixture, variant }: Recommendation) {
  const isPackage = fixtures.some(({ name, kind }) => name === fixture && kind === "package");
  if (!isPackage || engines.some(({ name }) => name !== "bun")) return undefined;
  const installed = rowAt(measurements, { fixture, variant: variant ?? "", scenario: null, metric: "size.installed" });
  const size = installed?.value ? ` As published it installs ${formatValue(installed.value, "bytes")}.` : "";
  return `Only executables of Bun were tried, and each holds the engine.${size} To compare with running it on Node, give --variant node --variant bun.`;
}

/** An option that did nothing gives the bytes of a simpler mode, and a sweep then names that mode. */
export const bearsOnChoice = (warning: string): boolean => !warning.includes(`): ${UNPROVEN_OPTION} `);

/** Such as that it loads a file from outside the executable, which must then ship too. */
function ownWarnings({ warnings }: Result, { fixture, variant }: Recommendation): string[] {
  const lead = `${variant} (${fixture}): `;
  return warnings
    .filter((text) => text.startsWith(lead) && bearsOnChoice(text) && !isOfFailedScenario(text))
    .map((text) => `Before you ship it: ${text.slice(lead.length)}`);
}

/** One line for each reason. */
export function leftOut(result: Result, { builds, failed }: Recommendation): string[] {
  const groups = new Map<string, { variant: string; reason: string }[]>();
  const add = (group: string, variant: string, reason: string) =>
    groups.set(group, [...(groups.get(group) ?? []), { variant, reason }]);
  const excess = ({ budgets }: Candidate) => budgets.find(({ isBroken }) => isBroken)?.value ?? 0;
  for (const build of builds.toSorted((a, b) => excess(a) - excess(b))) {
    const reason = whyRuledOut(result, build);
    if (reason) add(reason === REWRITTEN ? reason : "budget", build.variant, reason);
  }
  for (const { variant, kind } of failed) add("failure", variant, FAILURES[kind]);
  return [...groups].flatMap(([group, [first, ...others]]) => {
    const alike = group === "budget" ? "over a budget" : group === "failure" ? "that failed" : "like it";
    return first
      ? `Ruled out: ${first.variant} (${first.reason})${others.length > 0 ? `, and ${others.length} more ${alike}` : ""}.`
      : [];
  });
}

/** Reasons not to ship the recommended build as it is. */
export const objectionsTo = (result: Result, recommendation: Recommendation): string[] => [
  ...ownWarnings(result, recommendation),
  ...openBudgets(result, recommendation),
];

export function caveatsOf(result: Result, recommendation: Recommendation): string[] {
  const caveats = [
    result.complete ? undefined : "The run did not finish, so some figures are missing.",
    untriedNode(result, recommendation),
    closeCall(recommendation),
    installedEngine(result, recommendation),
    recommendation.variant?.includes(":") ? "`bench list` explains the options after the colon." : undefined,
  ];
  return [...caveats.filter((caveat) => caveat !== undefined), ...leftOut(result, recommendation)];
}
