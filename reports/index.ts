import type { FixtureRecord, Result } from "../harness/results/schema.js";
import type { Block } from "./blocks.js";
import { breakdownBlocks } from "./comparison/breakdown.js";
import { describeFixture } from "./comparison/describe.js";
import type { Layout } from "./comparison/fixture-view.js";
import { resultNotices } from "./comparison/notices.js";
import { NO_FIGURES } from "./comparison/tables.js";
import { gateBlocks } from "./gate.js";
import { inertJson } from "./inert.js";
import { renderMarkdown } from "./markdown.js";
import { isInSuiteTable, suiteBlocks } from "./suites/index.js";
import { sweepBlocks } from "./sweep.js";
import { renderTerminal } from "./terminal.js";

export type OutputFormat = "table" | "markdown" | "json";

export interface OutputOptions {
  color: boolean;
  /** Adds pages by bytecode part and by package, and the tables that a suite's own stands in for. */
  breakdown?: boolean;
}

function blocksOf(result: Result, layout: Layout, { breakdown }: OutputOptions): Block[] {
  // A sweep's table has the three metrics that it is about. Others were asked for by name, or are left to the page.
  const isSwept = ({ kind }: FixtureRecord) =>
    result.plan.sweep && result.plan.metrics.length === 0 && kind !== "command";
  const fixtures = result.fixtures.filter(
    (fixture) => breakdown || !(isInSuiteTable(result, fixture) || isSwept(fixture)),
  );
  return [
    ...resultNotices(result),
    ...(result.fixtures.length > 0 ? suiteBlocks(result) : [NO_FIGURES]),
    ...fixtures.flatMap((fixture) => describeFixture(result, fixture, layout)),
    ...sweepBlocks(result),
    ...gateBlocks(result),
    ...(breakdown ? breakdownBlocks(result) : []),
  ];
}

/** What `--format` chooses from. Each text ends in a newline. */
export const OUTPUT_FORMATS: Record<OutputFormat, (result: Result, options: OutputOptions) => string> = {
  table: (result, options) => renderTerminal(blocksOf(result, "narrow", options), options),
  markdown: (result, options) => renderMarkdown(blocksOf(result, "wide", options)),
  json: (result) => `${inertJson(result)}\n`,
};
