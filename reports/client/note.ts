// Says what the address asks for in vain. The note keeps to the screen's edge, since a link may open anywhere.
import { inertLine } from "../inert-line.js";
import { lacks, PLACE_KEY, viewValue, writeAddress } from "./address.js";
import { all } from "./dom.js";

const MOST_NAMED = 4;
const LONGEST = 160;

const shortened = (text: string): string => (text.length > LONGEST ? `${text.slice(0, LONGEST)}…”` : text);

export function showLacks(): void {
  const lacking = [...new Set(lacks())];
  const named = lacking.slice(0, MOST_NAMED).map((lack) => `no ${inertLine(shortened(lack))}`);
  const more = lacking.length > MOST_NAMED ? [`none of ${lacking.length - MOST_NAMED} more`] : [];
  const list = new Intl.ListFormat("en").format([...named, ...more]);
  const text = `This page has ${list}, so it ignores ${lacking.length > 1 ? "those parts" : "that part"} of the address.`;
  for (const note of all("#lacks")) note.hidden = lacking.length === 0;
  // A screen reader would say it again after every chart.
  for (const words of all("#lacks p")) if (lacking.length > 0 && words.textContent !== text) words.textContent = text;
}

export function watchNote(): void {
  for (const button of all("#lacks button"))
    button.addEventListener("click", () => writeAddress({ [PLACE_KEY]: viewValue(PLACE_KEY) }, "recorded", "replace"));
}
