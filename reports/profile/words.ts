// How a profile's figures and names are written, in the terminal and in the page's script alike.
import type { ProfilePlace } from "../../harness/model/profile.js";

/** One unit and one precision in a whole table, so that a reader can add up a column. */
export function milliseconds(seconds: number, digits = 1): string {
  // Adding zero drops the sign of a figure that rounds to nothing.
  const rounded = Number((seconds * 1000).toFixed(digits)) + 0;
  return rounded.toLocaleString("en-US", { minimumFractionDigits: digits });
}

const digitsFor = (...seconds: number[]): number => (seconds.every((one) => Math.abs(one) >= 0.00995) ? 0 : 1);

export const timeText = (seconds: number): string =>
  seconds > 0 && seconds < 0.00005 ? "under 0.1 ms" : `${milliseconds(seconds, digitsFor(seconds))} ms`;

/** As in "61 ms (58 to 66)". */
export function timeWithInterval(seconds: number, low: number, high: number): string {
  const [middle, from, to] = [seconds, low, high].map((one) => milliseconds(one, digitsFor(seconds, low, high)));
  return `${middle} ms (${from} to ${to})`;
}

export function shareText(seconds: number, total: number): string {
  const percent = total > 0 ? (100 * seconds) / total : 0;
  return percent > 0 && percent < 0.5 ? "<1%" : `${Math.round(percent)}%`;
}

/** A package's label is often its program's name too. */
export const placeText = ({ fixture, variant, scenario }: ProfilePlace): string =>
  `${variant} (${variant.includes(fixture) ? "" : `${fixture}, `}${scenario})`;

export const CHAIN_SEPARATOR = " › ";

/** Too many files are called index.js for that alone to name one. */
export const fileName = (path: string): string =>
  path
    .split("/")
    .slice(/\/index\.\w+$/.test(path) ? -2 : -1)
    .join("/");

/** The middle gives way, since a name starts with its package and ends with its file. */
export function shortName(name: string, room: number): string {
  const letters = [...name];
  if (letters.length <= room) return name;
  const head = Math.floor((room - 1) * 0.4);
  return [...letters.slice(0, head), "…", ...letters.slice(head + 1 - room)].join("");
}
