// A result as a comment on a pull request.
import type { Result } from "../../harness/model/result.js";
import type { Block, Notice } from "../blocks.js";
import { verdictNotices, warningNotices } from "../comparison/notices.js";
import type { OutputOptions } from "../index.js";
import { renderMarkdown } from "../markdown.js";
import { blocksOf } from "../summary/answer.js";
import { answerOf } from "../summary/passages.js";
import { counted, verdictOf, warningsQualifyVerdict } from "../summary/verdict.js";
import { figureBlocks } from "../tables.js";
import { leadingCause } from "./lead.js";

/**
 * GitHub takes 65,536 characters, and no character is less than a byte. The rest is for the fold, the note of a cut,
 * and what the poster adds.
 */
const MOST_BYTES = 63_000;
/** So that one long notice leaves room for the others. */
const MOST_LINES = 30;
/** The tables in the fold have the others. */
const FINDINGS_SHOWN = 3;

function noticeBlocks({ detail = "", ...notice }: Notice): Block[] {
  const all = detail ? detail.split("\n") : [];
  const lines = all.slice(0, MOST_LINES);
  if (all.length > lines.length) lines.push(`(${counted(all.length - lines.length, "more line")} left out)`);
  // A list wraps on a narrow page, which a block of code does not.
  return notice.isList ? [notice, { kind: "list", items: lines }] : [{ ...notice, detail: lines.join("\n") }];
}

const bytesOf = (text: string): number => new TextEncoder().encode(text).length + "\n".length;

export function toComment(result: Result, options: OutputOptions): string {
  const all = warningNotices(result);
  const [qualifying, warnings] = warningsQualifyVerdict(result) ? [all, []] : [[], all];
  const findings = result.measurements.some(({ value }) => value !== null) ? answerOf(result).findings : [];
  const others = `The figures hold ${counted(findings.length - FINDINGS_SHOWN, "more finding")}.`;
  const top = [
    [{ kind: "heading", text: verdictOf(result) } as const],
    leadingCause(result),
    ...[...verdictNotices(result), ...qualifying].map(noticeBlocks),
    ...findings.slice(0, FINDINGS_SHOWN).map((passage) => blocksOf({ ...passage, items: [] })),
    findings.length > FINDINGS_SHOWN ? [{ kind: "paragraph", text: others } as const] : [],
  ].filter((blocks) => blocks.length > 0);
  const rest = [...warnings.map(noticeBlocks), ...figureBlocks(result, "wide", options).map((block) => [block])];

  let room = MOST_BYTES;
  const [shown, folded]: [string[], string[]] = [[], []];
  const addIfItFits = (blocks: readonly Block[], parts: string[]): boolean => {
    const text = renderMarkdown(blocks);
    if (bytesOf(text) > room) return false;
    room -= bytesOf(text);
    parts.push(text);
    return true;
  };
  for (const blocks of top) addIfItFits(blocks, shown);
  // These stop at the first that does not fit, or a table could stand under the heading of another program.
  for (const blocks of rest) if (!addIfItFits(blocks, folded)) break;

  const cut = top.length + rest.length - shown.length - folded.length;
  const note = `Left out to fit a comment: ${counted(cut, "block")}. The run's result.json and index.html have everything.\n`;
  const title = warnings.length > 0 ? `${counted(warnings.length, "warning")}, and the figures` : "The figures";
  const fold = [`<details><summary>${title}</summary>\n`, ...folded, "</details>\n"];
  return [...shown, ...(cut > 0 ? [note] : []), ...(folded.length > 0 ? fold : [])].join("\n");
}
