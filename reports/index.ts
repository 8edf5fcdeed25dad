import type { Result } from "../harness/results/schema.js";
import type { Block } from "./blocks.js";
import { breakdownBlocks } from "./comparison/breakdown.js";
import { describeResult } from "./comparison/describe.js";
import type { Layout } from "./comparison/fixture-view.js";
import { inertJson } from "./inert.js";
import { renderMarkdown } from "./markdown.js";
import { renderTerminal } from "./terminal.js";

export type OutputFormat = "table" | "markdown" | "json";

export interface OutputOptions {
  color: boolean;
  /** Adds pages by bytecode part and by package. */
  breakdown?: boolean;
}

function blocksOf(result: Result, layout: Layout, { breakdown }: OutputOptions): Block[] {
  return [...describeResult(result, layout), ...(breakdown ? breakdownBlocks(result) : [])];
}

/** What `--format` chooses from. Each text ends in a newline. */
export const OUTPUT_FORMATS: Record<OutputFormat, (result: Result, options: OutputOptions) => string> = {
  table: (result, options) => renderTerminal(blocksOf(result, "narrow", options), options),
  markdown: (result, options) => renderMarkdown(blocksOf(result, "wide", options)),
  json: (result) => `${inertJson(result)}\n`,
};
