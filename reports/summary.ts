// `--format summary`, for a result, two runs or a history.
import { OLDER_RUN, type ResultComparison } from "../harness/compare/compare-results.js";
import { withVerdicts } from "../harness/compare/rows.js";
import type { History } from "../harness/model/history.js";
import type { Result } from "../harness/model/result.js";
import { answerOverTime } from "./history/answer.js";
import type { OutputOptions } from "./index.js";
import { answerAcross } from "./summary/across.js";
import { answerOf } from "./summary/passages.js";
import { renderScreen } from "./summary/screen.js";

/** The tables have a sweep's recommendation only where a flag asks about it. */
function askingForChoice({ plan }: Result, options: OutputOptions): OutputOptions {
  const { source } = options;
  if (!source || !plan.sweep || plan.prefer) return options;
  return { ...options, source: [...source, "--prefer", "time"] };
}

export function toSummary(result: Result, given: OutputOptions): string {
  const options = askingForChoice(result, given);
  const answer = answerOf(result);
  if (!options.againstBaseline) return renderScreen(answer, options);
  const { findings, warnings } = answerAcross(options.againstBaseline, "the baseline");
  // This run's own problems are in its answer.
  const flaws = options.againstBaseline.warnings
    .filter((text) => text.startsWith(OLDER_RUN))
    .map((text) => text.replace(OLDER_RUN, "The baseline"));
  return renderScreen(
    { ...answer, findings: [...findings, ...answer.findings], warnings: [...flaws, ...answer.warnings, ...warnings] },
    options,
  );
}

export const comparisonSummary = (comparison: ResultComparison, options: OutputOptions): string =>
  renderScreen(answerAcross(comparison), options);

export const historySummary = (history: History, newest: Result, options: OutputOptions): string =>
  renderScreen(answerOverTime(history, answerOf(withVerdicts(newest))), options);
