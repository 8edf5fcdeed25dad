import type { Result } from "../../../harness/model/result.js";
import { failureNotice, warningNotices } from "../../comparison/notices.js";
import { gateBlocks } from "../../gate.js";
import { blocksOf, type Passage, TRUST_LEAD } from "../../summary/answer.js";
import { answerOf } from "../../summary/passages.js";
import { areFailuresNews, failedScenarios, shortGateNotices } from "../../summary/problems.js";
import { limitsOf } from "../../summary/trust.js";
import { type Item, type Section, text } from "../content.js";

/** The findings after these show their details on a click. */
const FINDINGS_UNFOLDED = 3;

function findingItems(passage: Passage, index: number): Item[] {
  const { lead, items, command, scope } = passage;
  if (index < FINDINGS_UNFOLDED || items.length === 0 || command) return text(blocksOf(passage), scope);
  return [{ kind: "text", blocks: [{ kind: "list", items }], foldedAs: lead, scope }];
}

export function summarySection(result: Result): Section {
  const { verdict, problems, findings, notes } = answerOf(result);
  // A page has room for each message in full. Those of a sweep would push its recommendation out of sight.
  const failures = result.failures.map(failureNotice);
  const isNews = failures.length > 0 && areFailuresNews(result);
  const first = areFailuresNews(result)
    ? problems.flatMap(blocksOf)
    : [...failures, ...shortGateNotices(result), ...failedScenarios(result).flatMap(blocksOf)];
  const trust = [...limitsOf(result), ...notes];
  const told = findings.flatMap(findingItems);
  return {
    title: "Summary",
    items: [
      // Problems and warnings have no scope, so that no filter hides one.
      ...text([...(verdict ? blocksOf(verdict) : []), ...first]),
      ...told.slice(0, FINDINGS_UNFOLDED),
      ...text(warningNotices(result)),
      ...told.slice(FINDINGS_UNFOLDED),
      ...text(trust.length > 0 ? blocksOf({ lead: TRUST_LEAD, items: trust }) : []),
      ...(isNews ? [{ kind: "text", blocks: failures, foldedAs: "Why the builds failed" } as const] : []),
      ...text(gateBlocks(result)),
    ],
  };
}
