// Commands as text that a POSIX shell reads back as the same words.

import { quote } from "shlex";

/** A terminal has 100 columns, and a command is indented by 4 and may end in a backslash. */
const WIDTH = 94;

/** A word is quoted, unless it is already text for the shell. */
export type Word = string | { shell: string };

export const textOf = (word: Word): string => (typeof word === "string" ? quote(word) : word.shell);

/** Results shorten the home folder to `~`, which a shell does not expand within quotes. */
export function pathWord(path: string): Word {
  if (path === "~" || path.startsWith("~/")) return { shell: `"$HOME"${quote(path.slice(1) || "/")}` };
  return /^\.{0,2}(\/|$)/.test(path) ? path : `./${path}`;
}

/** One command, broken between words where it is too long. */
export function commandText(words: readonly Word[]): string {
  return words.map(textOf).reduce((text, word) => {
    const width = text.length - text.lastIndexOf("\n") + (word.split("\n")[0] ?? "").length;
    return `${text}${width > WIDTH ? " \\\n" : " "}${word}`;
  });
}
