import { stripVTControlCharacters } from "node:util";

/** Characters that move the cursor, break a line or reorder the text around them. */
const ACTIVE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}\p{Surrogate}]/gu;

const unicodeEscape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** One line, with active characters spelt out, so that labels which differ only in them still look different. */
export function inertLine(text: string): string {
  return text.replace(ACTIVE, (character) => SHORT_ESCAPES[character] ?? unicodeEscape(character));
}

/** The lines of a program's output, without the colours that it chose. */
export function inertLines(text: string): string[] {
  return stripVTControlCharacters(text).trimEnd().replaceAll("\t", "  ").split(/\r?\n/).map(inertLine);
}

/** `JSON.stringify` leaves the controls above U+001F raw, and a terminal obeys some of them. */
export function inertJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(ACTIVE, (found) => (found === "\n" ? found : unicodeEscape(found)));
}
