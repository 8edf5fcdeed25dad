import { comparisonBlocks } from "../../reports/across/index.js";
import type { OutputFormat } from "../../reports/index.js";
import { comparisonSummary } from "../../reports/summary.js";
import { compareResults } from "../compare/compare-results.js";
import { UsageError } from "../model/errors.js";
import { loadResultOrBaseline } from "../store/baselines.js";
import { asArgument, formatOf, launcher, print, wantsColor } from "./output.js";

export async function compare(
  old: string,
  current: string,
  flags: { format?: OutputFormat | "summary" },
): Promise<void> {
  const comparison = compareResults(await loadResultOrBaseline(old), await loadResultOrBaseline(current));
  const format = formatOf(flags);
  if (format === "summary") {
    const source = ["compare", ...[old, current].map(asArgument)];
    process.stdout.write(comparisonSummary(comparison, { color: wantsColor(), source, launcher: launcher() }));
  } else print({ format }, comparison, comparisonBlocks(comparison));
  if (comparison.comparisons.some(({ obstacle }) => obstacle !== "other-work")) return;
  const cause = comparison.comparisons[0]?.reason ?? "rows match by fixture, label and scenario; --name sets a label";
  throw new UsageError(`Nothing in ${old} matches ${current}: ${cause}.`);
}
