// A sweep's answer, which leads the summary and the page.

import { type Alternative, type Recommendation, recommendationsOf } from "../harness/compare/recommendation/index.js";
import type { Result } from "../harness/model/result.js";
import type { Preference } from "../harness/model/result-sweep.js";
import type { Block, Notice } from "./blocks.js";
import { caveatsOf, leftOut, objectionsTo } from "./recommendation/caveats.js";
import { costOf, lossOf } from "./recommendation/costs.js";
import { type Instructions, instructionsFor } from "./recommendation/instructions.js";

export interface RecommendationOptions {
  /** Only this program's. */
  fixture?: string;
}

const WHEN: Record<Preference, string> = {
  time: "If start-up time matters most",
  size: "If size matters most",
  memory: "If memory matters most",
};

export const programOf = ({ fixture, package: release }: Recommendation): string => release ?? fixture;

function howTo({ engine, output, command, notes }: Instructions): string {
  if (command === null) return `There is nothing to build: run your entry file with ${engine}.`;
  const lead =
    output === null
      ? `There is nothing to build. It needs ${engine} installed, and runs like this`
      : `This builds ./${output} with ${engine}`;
  return notes.length > 0 ? `${lead}. ${notes.join(" ")}` : `${lead}:`;
}

/** `lead` and the command that gives the build. */
export function commandNotice(result: Result, fixture: string, variant: string, lead: string): Notice {
  const instructions = instructionsFor(result, fixture, variant);
  const text = instructions ? `${lead} ${howTo(instructions)}` : lead;
  return { kind: "notice", tone: "good", text, detail: instructions?.command ?? undefined, isCommand: true };
}

function alternativeSentence({ prefer }: Recommendation, { variant, goal, differences, lostTo }: Alternative): string {
  const wins = differences[goal].find(({ verdict }) => verdict === "better");
  const place = `"${wins?.scenario}"${wins?.metric === "storage.wall" ? " from storage" : ""}`;
  const when = goal === prefer ? `If ${place} matters most` : `${WHEN[goal]} (--prefer ${goal})`;
  const why = lostTo ? ` It lost because it ${lossOf(prefer, lostTo.differences, lostTo.variant)}.` : "";
  return `${when}, ${variant} ${costOf(differences)}.${why}`;
}

function costSentence({ plain, builds }: Recommendation): string {
  if (builds.length === 1) return "It is the only build that works.";
  if (!plain) return "The plain build failed, so there is no gain to state.";
  return plain.differences ? `It ${costOf(plain.differences, `plain (${plain.variant})`)}.` : "It is the plain build.";
}

/** The build and its cost, or that there is none. */
export function answerOf(recommendation: Recommendation): string {
  const { variant, prefer, builds } = recommendation;
  const program = programOf(recommendation);
  if (variant !== null)
    return `Ship ${program} as ${variant}${prefer === "time" ? "" : `, with ${prefer} put first`}. ${costSentence(recommendation)}`;
  return builds.some(({ budgets }) => budgets.some(({ isBroken }) => isBroken))
    ? `No build of ${program} is within its budgets. Raise a budget, or make the program smaller or faster.`
    : `No build of ${program} is left to recommend.`;
}

function blocksOf(result: Result, recommendation: Recommendation): Block[] {
  const { fixture, variant, alternatives } = recommendation;
  const text = answerOf(recommendation);
  if (variant === null)
    return [{ kind: "notice", tone: "bad", text, detail: leftOut(result, recommendation).join("\n"), isList: true }];
  const items = [
    ...alternatives.map((one) => alternativeSentence(recommendation, one)),
    ...caveatsOf(result, recommendation),
  ];
  return [
    commandNotice(result, fixture, variant, text),
    ...(items.length > 0 ? [{ kind: "list" as const, items }] : []),
    ...objectionsTo(result, recommendation).map((text): Notice => ({ kind: "notice", tone: "warning", text })),
  ];
}

/** For each swept program: the build to ship, its cost and its command, then the others and the doubts. */
export function recommendationBlocks(result: Result, { fixture }: RecommendationOptions = {}): Block[] {
  return recommendationsOf(result)
    .filter((one) => fixture === undefined || one.fixture === fixture)
    .flatMap((one) => blocksOf(result, one));
}
