import stringWidth from "string-width";
import { inertLine } from "../inert.js";
import { TERMINAL_COLUMNS } from "../terminal.js";

const INDENT = "    ";
/** Leaves room to close a quote and continue the line. */
const ROOM = TERMINAL_COLUMNS - "'\\".length;
/** A word of a shell, with the spaces after it. */
const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^ ])+ *| +/g;
const CHARACTER = new Intl.Segmenter();

const endsInQuotes = (text: string): boolean => /['"]/.test(text.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\./gs, ""));

function foldLine(command: string): string[] {
  if (stringWidth(INDENT + command) <= TERMINAL_COLUMNS) return [INDENT + command];
  const lines: string[] = [];
  let line = INDENT;
  for (const word of command.match(WORD) ?? []) {
    if (line.endsWith(" ") && line.trim() && stringWidth(line + word) >= ROOM) {
      lines.push(`${line}\\`);
      line = INDENT;
    }
    let quote = "";
    let isEscaped = false;
    for (const { segment } of CHARACTER.segment(word)) {
      if (!isEscaped && stringWidth(line + segment) > ROOM - 1) {
        // Within single quotes a backslash continues nothing. An indent would split the word.
        const mark = quote === "'" ? quote : "";
        lines.push(`${line}${mark}\\`);
        line = mark;
      }
      line += segment;
      for (const character of segment) {
        if (isEscaped) isEscaped = false;
        else if (character === "\\" && quote !== "'") isEscaped = true;
        else if (character === quote) quote = "";
        else if (!quote && "'\"".includes(character)) quote = character;
      }
    }
  }
  return [...lines, line];
}

/**
 * Lines of at most 100 columns that a POSIX shell reads as `command`. Undefined where it holds a character that
 * cannot be shown, since what stood for it would be pasted as another command.
 */
export function foldCommand(command: string): string[] | undefined {
  const lines = command.split("\n");
  if (lines.some((line) => inertLine(line) !== line)) return undefined;
  // Within quotes, an indent would become part of the word.
  const folded = lines.flatMap((line, index) =>
    endsInQuotes(lines.slice(0, index).join("\n")) ? line : foldLine(line),
  );
  return folded.every((line) => stringWidth(line) <= TERMINAL_COLUMNS) ? folded : undefined;
}
