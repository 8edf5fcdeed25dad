// What changed between two profiles, by package.
import type { ProfileDifference, TimeChange } from "../../harness/model/profile.js";
import { type Block, type Column, type Table, type TableCell, withoutBlankColumns } from "../blocks.js";
import { listOf } from "../list.js";
import { nameInSentence } from "./lead.js";
import { restName, splitAt } from "./time-table.js";
import { milliseconds, placeText, timeText, timeWithInterval } from "./words.js";

const PACKAGES_NAMED = 3;

/** The change is of medians and the interval is of pairs, so they must also agree on the direction. */
const isShown = (row: TimeChange): row is TimeChange & { low: number; high: number } =>
  row.low !== null && row.high !== null && (row.change > 0 ? row.low > 0 : row.change < 0 && row.high < 0);

const signed = (seconds: number): string => milliseconds(seconds).replace(/^(?=[\d,.]*[1-9])/, "+");

function totalSentence(difference: ProfileDifference): string {
  const { reference, change, low, high } = difference;
  const place = placeText(difference);
  if (isShown(difference)) {
    const [near, far] = change > 0 ? [difference.low, difference.high] : [-difference.high, -difference.low];
    const size = timeWithInterval(Math.abs(change), near, far);
    return `${place} takes ${size} ${change > 0 ? "more" : "less"} than ${reference}.`;
  }
  const why =
    low === null || high === null
      ? "there were too few runs to tell. Give more with --rounds"
      : `the change may be anywhere from ${signed(low)} to ${signed(high)} ms`;
  return `No difference in total is shown between ${place} and ${reference}: ${why}.`;
}

function packagesSentence({ packages, low }: ProfileDifference): string {
  // Where the total has no interval either, its sentence has said so.
  if (low !== null && packages.every((row) => row.low === null)) {
    return " There were too few runs to tell which packages changed. Give more with --rounds.";
  }
  const parts = packages
    .filter(isShown)
    .slice(0, PACKAGES_NAMED)
    .map(
      ({ name, change }) => `${nameInSentence(name)} (${timeText(Math.abs(change))} ${change > 0 ? "more" : "less"})`,
    );
  if (parts.length === 0) return "";
  return ` The largest clear ${parts.length > 1 ? "changes are" : "change is"} in ${listOf(parts)}.`;
}

function findingCell(row: TimeChange): TableCell {
  if (!isShown(row)) return { text: "unsure", tone: "muted" };
  return row.change > 0 ? { text: "slower", tone: "bad" } : { text: "faster", tone: "good" };
}

function cellsOf(name: string, row: TimeChange): TableCell[] {
  const { before, after, change, low, high } = row;
  const sides = [before, after].map((seconds) => (seconds === null ? "none" : milliseconds(seconds)));
  const interval = low === null || high === null ? "" : `${signed(low)} to ${signed(high)}`;
  return [...[name, ...sides, signed(change), interval].map((text) => ({ text })), findingCell(row)];
}

/** Intervals cannot be added, so these have no finding. */
function restCells(rest: readonly TimeChange[]): TableCell[] {
  const sum = (key: "before" | "after" | "change") => rest.reduce((all, row) => all + (row[key] ?? 0), 0);
  const figures = [milliseconds(sum("before")), milliseconds(sum("after")), signed(sum("change"))];
  return [restName(rest.length, "package"), ...figures, "", ""].map((text) => ({ text }));
}

const COLUMNS = ["Package", "Before ms", "After ms", "Change", "Interval", "Finding"].map(
  (title, at, all): Column => ({ title, align: at === 0 || at === all.length - 1 ? "left" : "right" }),
);

export const differenceSentence = (difference: ProfileDifference): Block => ({
  kind: "paragraph",
  text: totalSentence(difference) + packagesSentence(difference),
});

export function differenceTable(difference: ProfileDifference, top: number): Table {
  const [largest, rest] = splitAt(difference.packages, top);
  const rows = [
    ...largest.map((row) => cellsOf(row.name, row)),
    ...(rest.length > 0 ? [restCells(rest)] : []),
    cellsOf("Sum", difference),
  ];
  const title = `From ${difference.reference} to ${placeText(difference)}`;
  const notes = ["These are the times of profiled runs. bench run compares plain ones, against a control."];
  return withoutBlankColumns({ kind: "table", title, columns: COLUMNS, groups: [{ rows }], notes });
}
