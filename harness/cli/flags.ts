import { InvalidArgumentError, Option } from "commander";
import { RESULT_FORMATS } from "../../reports/index.js";
import type { Preference } from "../model/result-sweep.js";

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const commaSeparated = (value: string, earlier: string[] = []): string[] => {
  const items = value.split(/[\s,]+/).filter(Boolean);
  if (items.length === 0) throw new InvalidArgumentError("Give at least one name.");
  return [...earlier, ...items];
};

export const wholeNumber = (least: number, most: number) => (text: string) => {
  const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
  if (value >= least && value <= most) return value;
  throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
};

const LONGEST_SECONDS = 86_400;

export function seconds(text: string): number {
  const value = Number(text.replace(/s$/, ""));
  if (value > 0 && value <= LONGEST_SECONDS) return value;
  throw new InvalidArgumentError(`Give a number of seconds above 0, up to ${LONGEST_SECONDS}.`);
}

/** An option with a fixed set of values, in any letter case. */
export function choice(flags: string, description: string, values: readonly string[]): Option {
  return new Option(flags, description).choices(values).argParser((text) => {
    const value = values.find((candidate) => candidate.toLowerCase() === text.toLowerCase());
    if (value === undefined) throw new InvalidArgumentError(`Choose from ${values.join(", ")}.`);
    return value;
  });
}

export const formatOption = (): Option =>
  choice("--format <format>", "how to print the answer", ["table", "markdown", "json"]).default("table");

/** For a command that has a summary. `formatOf` gives the default. */
export const resultFormatOption = (formats: readonly string[] = RESULT_FORMATS): Option =>
  choice("--format <format>", "how to print the answer (default: summary on a terminal, otherwise table)", formats);

export const workDirOption = (): Option =>
  new Option("--work-dir <dir>", "a folder on a disk to measure in (default: in the cache folder)");

export const configOption = (): Option =>
  new Option("--config <file>", "the config file (default: bench.config.json or .mjs in this folder)");

export const outOption = (): Option =>
  new Option("--out <dir>", "where to save files (default: a new folder under .bench/)");

export const topOption = (): Option =>
  new Option("--top <n>", "how many rows each list shows").argParser(wholeNumber(1, 1_000_000));

/** The same, for an option that repeats. */
export function choices(flags: string, description: string, values: readonly string[]): Option {
  const option = choice(flags, description, values);
  const parseOne = option.parseArg?.bind(option);
  return option.argParser(
    (text, earlier: string[] = []) => [...new Set([...earlier, parseOne?.(text, "")])] as string[],
  );
}

/** The model's own list stands beside schemas, which would slow `--help`. A test holds the two equal. */
const PREFERENCES: readonly Preference[] = ["time", "size", "memory"];

export const preferOption = (): Option =>
  choice("--prefer <goal>", "what a sweep's recommendation puts first (default: time)", PREFERENCES);
