import type { Block } from "../../reports/blocks.js";
import type { OutputFormat, ResultFormat } from "../../reports/index.js";
import { inertJson } from "../../reports/inert.js";
import { renderMarkdown } from "../../reports/markdown.js";
import { renderTerminal } from "../../reports/terminal.js";

export interface FormatFlag {
  format: OutputFormat;
}

export interface ResultFormatFlag {
  format?: ResultFormat;
}

/** A person at a terminal gets the answer. A pipe gets the tables, and so does whoever asks for more of them. */
export function formatOf<Format>(flags: { format?: Format; breakdown?: boolean }): Format | "summary" | "table" {
  return flags.format ?? (process.stdout.isTTY && !flags.breakdown ? "summary" : "table");
}

/** A path for a command that we print, where it must not be taken for a flag. */
export const asArgument = (path: string): string => (path.startsWith("-") ? `./${path}` : path);

/** Node's own test honours `NO_COLOR` and `TERM`. */
export const wantsColor = (): boolean => process.stdout.isTTY === true && process.stdout.hasColors();

/** Prints `data` as JSON, or else the blocks that describe it. */
export function print({ format }: FormatFlag, data: unknown, blocks: readonly Block[]): void {
  if (format === "json") process.stdout.write(`${inertJson(data)}\n`);
  else if (format === "markdown") process.stdout.write(renderMarkdown(blocks));
  else process.stdout.write(renderTerminal(blocks, { color: wantsColor() }));
}

/** Under npx, `bench` is on the PATH only for this one command, so a command to paste must go through npx too. */
export function launcher(): string | undefined {
  const { npm_lifecycle_event: event, npm_lifecycle_script: script = "" } = process.env;
  return event === "npx" && /^['"]?bench\b/.test(script) ? "npx --no bench" : undefined;
}
