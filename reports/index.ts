import type { Result } from "../harness/results/schema.js";
import { describeResult } from "./comparison/describe.js";
import { inertJson } from "./inert.js";
import { renderMarkdown } from "./markdown.js";
import { renderTerminal } from "./terminal.js";

export type OutputFormat = "table" | "markdown" | "json";

/** What `--format` chooses from. Each text ends in a newline. */
export const OUTPUT_FORMATS: Record<OutputFormat, (result: Result, options: { color: boolean }) => string> = {
  table: (result, options) => renderTerminal(describeResult(result, "narrow"), options),
  markdown: (result) => renderMarkdown(describeResult(result, "wide")),
  json: (result) => `${inertJson(result)}\n`,
};
