// A sweep's answer, which leads the summary and the page.

import { type Alternative, type Recommendation, recommendationsOf } from "../harness/compare/recommendation/index.js";
import type { Result } from "../harness/model/result.js";
import type { Preference } from "../harness/model/result-sweep.js";
import type { Block, Notice } from "./blocks.js";
import { caveatsOf, leftOut } from "./recommendation/caveats.js";
import { costOf } from "./recommendation/costs.js";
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
      : `This builds ./${output}, and needs ${engine}`;
  return notes.length > 0 ? `${lead}. ${notes.join(" ")}` : `${lead}:`;
}

/** `lead` and the command that gives the build. */
export function commandNotice(result: Result, fixture: string, variant: string, lead: string): Notice {
  const instructions = instructionsFor(result, fixture, variant);
  const text = instructions ? `${lead} ${howTo(instructions)}` : lead;
  return { kind: "notice", tone: "good", text, detail: instructions?.command ?? undefined, isCommand: true };
}

export function alternativeSentence({ prefer }: Recommendation, { variant, goal, differences }: Alternative): string {
  const wins = differences[goal].find(({ verdict }) => verdict === "better");
  const place = `"${wins?.scenario}"${wins?.metric === "storage.wall" ? " from storage" : ""}`;
  const when = goal === prefer ? `If ${place} matters most` : `${WHEN[goal]} (--prefer ${goal})`;
  return `${when}, ${variant} ${costOf(differences)}.`;
}

function noneLeft(result: Result, recommendation: Recommendation): Block[] {
  const { builds } = recommendation;
  const program = programOf(recommendation);
  const text = builds.some(({ budgets }) => budgets.some(({ isBroken }) => isBroken))
    ? `No build of ${program} is within its budgets. Raise a budget, or make the program smaller or faster.`
    : `No build of ${program} can be recommended, since none is left.`;
  return [{ kind: "notice", tone: "bad", text, detail: leftOut(result, recommendation).join("\n"), isList: true }];
}

function blocksOf(result: Result, recommendation: Recommendation): Block[] {
  const { fixture, variant, plain, alternatives, prefer } = recommendation;
  if (variant === null) return noneLeft(result, recommendation);
  const cost = plain ? `It ${costOf(plain.differences, `plain (${plain.variant})`)}.` : "It is the plain build.";
  const lead = `Ship ${programOf(recommendation)} as ${variant}${prefer === "time" ? "" : `, with ${prefer} put first`}. ${cost}`;
  const items = [
    ...alternatives.map((one) => alternativeSentence(recommendation, one)),
    ...caveatsOf(result, recommendation),
  ];
  return [
    commandNotice(result, fixture, variant, lead),
    ...(items.length > 0 ? [{ kind: "list" as const, items }] : []),
  ];
}

/** For each swept program: the build to ship, its cost and its command, then the others and the doubts. */
export function recommendationBlocks(result: Result, { fixture }: RecommendationOptions = {}): Block[] {
  return recommendationsOf(result)
    .filter((one) => fixture === undefined || one.fixture === fixture)
    .flatMap((one) => blocksOf(result, one));
}
