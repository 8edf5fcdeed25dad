import { RUN_KEYS } from "../../history/columns-types.js";
import { twoRunBlocks } from "../../history/two-runs.js";
import { FILTERS } from "../../html/content.js";
import { viewValue } from "../address.js";
import { admittedLines, historyColumns } from "./columns.js";
import { element, isOutdated, tableElement } from "./elements.js";

export async function drawTwoRuns(host: HTMLElement): Promise<void> {
  const columns = historyColumns();
  // Drawing again would take the focus from a table.
  if (!isOutdated(host, [...FILTERS, ...Object.values(RUN_KEYS)].map(viewValue))) return;
  const runAt = (key: string, fallback: number) => {
    const index = columns.runs.findIndex(({ id }) => id === viewValue(key));
    return index < 0 ? fallback : index;
  };
  const chosen = runAt(RUN_KEYS.chosen, columns.runs.length - 1);
  const other = runAt(RUN_KEYS.other, chosen === 0 ? 1 : chosen - 1);
  const trends = columns.trends.map((trend) => ({ ...trend, lines: admittedLines(trend) }));
  const blocks = twoRunBlocks({ ...columns, trends }, Math.min(chosen, other), Math.max(chosen, other));
  host.replaceChildren(
    ...blocks.map((block) => (block.kind === "table" ? tableElement(block) : element("p", "", block.text))),
  );
}
