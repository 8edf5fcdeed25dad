// The answer to a run, which the terminal fits to a screen and the page shows whole.
import type { Block, Scope, Tone } from "../blocks.js";

/** A statement that stands alone, and details that may be left out, the last first. */
export interface Passage {
  lead: string;
  tone?: Tone;
  items: string[];
  /** Follows the lead, and is shown whole or not at all. */
  command?: string;
  scope?: Scope;
  /** Something in it got worse, which a screen that leaves it out must say. */
  hasLoss?: boolean;
}

export interface Answer {
  /** Of a gate, or of a run that failed. It holds no text of the user's, and counts every problem. */
  verdict?: Passage;
  /** Failures, and what a gate broke or did not check. */
  problems: Passage[];
  /** The most important first. */
  findings: Passage[];
  /** Reasons to doubt the figures. */
  warnings: string[];
  /** How the figures were obtained. */
  notes: string[];
}

export function blocksOf({ lead, tone, items, command }: Passage): Block[] {
  const first: Block =
    tone || command
      ? { kind: "notice", tone: tone ?? "muted", text: lead, ...(command && { detail: command, isCommand: true }) }
      : { kind: "paragraph", text: lead };
  return items.length > 0 ? [first, { kind: "list", items }] : [first];
}

/** A list belongs to the block before it. A summary has no room for a table. */
export function passagesOf(blocks: readonly Block[]): Passage[] {
  const passages: Passage[] = [];
  for (const block of blocks) {
    if (block.kind === "list") passages.at(-1)?.items.push(...block.items);
    else if (block.kind === "notice") {
      const { text: lead, tone, detail, isCommand } = block;
      const items = detail && !isCommand ? detail.split("\n") : [];
      passages.push({ lead, tone, items, ...(isCommand && { command: detail }) });
    } else if (block.kind !== "table") passages.push({ lead: block.text, items: [] });
  }
  return passages;
}

export const TRUST_LEAD = "How far to trust this:";
