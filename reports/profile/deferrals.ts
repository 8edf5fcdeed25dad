// What deferring an import would save.
import type { Deferral, Profile, Saving } from "../../harness/model/profile.js";
import type { Block } from "../blocks.js";
import { listOf } from "../list.js";
import { quoted } from "./quotes.js";
import { splitAt } from "./time-table.js";
import { milliseconds, shareText, timeText, timeWithInterval } from "./words.js";

export const SAVINGS_HINT =
  "Add --savings to find the imports that this output does not need, and what it would save to defer each: " +
  "to load it on first use, as with await import().";

const MOST_DRIFT = 1.15;

export const hasSavings = ({ packages, deferrals }: Profile): boolean =>
  deferrals.length > 0 || packages.some(({ needed }) => needed !== null);

function savingSentence(what: string, { saving, low, high, from }: Saving): string {
  const share = from === undefined ? "" : `, or ${shareText(saving, from)}`;
  if (low > 0) return `Deferring ${what} saves ${timeWithInterval(saving, low, high)}${share}.`;
  return `Deferring ${what} showed no clear saving (${milliseconds(low)} to ${milliseconds(high)} ms).`;
}

const placesOf = (places: Deferral["imports"]): string => listOf(places.map(({ file, line }) => `${file}:${line}`));

function deferralText(deferral: Deferral): string {
  const { imports, neededBy, alsoImportedAt = [], isCalled } = deferral;
  const others = [...new Set(alsoImportedAt.map((place) => quoted(place.package)))];
  return [
    `${quoted(deferral.package)} is not needed for this output.`,
    imports.length > 0 && `It is imported at ${placesOf(imports)}.`,
    savingSentence("it", deferral),
    imports.length > 1 && "Defer it in every place, since one that is left keeps the cost.",
    isCalled && "The program calls it, so those calls must be deferred too.",
    others.length > 0 &&
      `It is also imported by ${listOf(others)} (${placesOf(alsoImportedAt)}), which the saving leaves as it is.`,
    neededBy.length > 0 &&
      (neededBy.length > 1 ? `The scenarios ${listOf(neededBy)} need it.` : `The scenario ${neededBy[0]} needs it.`),
  ]
    .filter(Boolean)
    .join(" ");
}

const allOf = (count: number): string => (count === 2 ? "both" : `all ${count}`);

function togetherText({ deferrals: { length }, together, allUnneeded }: Profile): string {
  return [
    length > 1 && together && savingSentence(`${allOf(length)} together`, together),
    allUnneeded &&
      savingSentence(`${allOf(allUnneeded.packages.length)} imports that this output does not need`, allUnneeded),
    (length > 1 || (length > 0 && allUnneeded)) && "Savings overlap, so do not add them up.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** Savings are timed later than the profile, and a busy machine stretches them with the whole run. */
function driftNotices({ plain, deferrals, together, allUnneeded }: Profile): Block[] {
  const driftOf = (seconds: number) => Math.abs(Math.log(seconds / plain));
  const [furthest] = [...deferrals, together, allUnneeded]
    .flatMap((one) => one?.from ?? [])
    .sort((a, b) => driftOf(b) - driftOf(a));
  if (furthest === undefined || driftOf(furthest) <= Math.log(MOST_DRIFT)) return [];
  const text =
    `While savings were timed, the unchanged program took ${timeText(furthest)} and not ${timeText(plain)}, so the ` +
    "percentages are a better guide than the milliseconds. Measure again on a quiet machine.";
  return [{ kind: "notice", tone: "warning", text }];
}

/** Nothing where savings were not measured. */
export function deferralBlocks(profile: Profile, top: number): Block[] {
  return hasSavings(profile) ? [...driftNotices(profile), ...savingBlocks(profile, top)] : [];
}

function savingBlocks(profile: Profile, top: number): Block[] {
  const [largest, rest] = splitAt(profile.deferrals, top);
  const more = `${rest.length} more are in the page, and --top shows them: ${listOf(rest.map((one) => quoted(one.package)))}.`;
  const items = [...largest.map(deferralText), ...(rest.length > 0 ? [more] : [])];
  const together = togetherText(profile);
  if (items.length > 0)
    return [{ kind: "list", items }, ...(together ? [{ kind: "paragraph", text: together } as const] : [])];
  const text = `No single import was found whose deferral saves time for this output. ${together}`;
  return [{ kind: "paragraph", text: text.trim() }];
}
