import { stripVTControlCharacters } from "node:util";
import { RunFailure } from "./errors.js";
import type { Ending, Outcome } from "./launch.js";
import type { Scenario } from "./program.js";

/** What a run must do to count. */
export interface Expectation {
  exitCode: number;
  /** Null where any output will do. */
  stdout: Buffer | null;
  /** Set if `stdout` comes from the scenario, not from the source. */
  isDeclared?: boolean;
  /** The home folder of the run that printed `stdout`. A run with another prints its own in that place. */
  home?: string;
  /** Standard output must hold a match. */
  pattern?: RegExp;
  /** In place of exiting, it must print such a line. */
  ready?: RegExp;
  /** What to do about other output. */
  remedy?: string;
  /** Why it may not be what the user had in mind. */
  warning?: string;
}

export const PATTERN_REMEDY = "Give a pattern to expect: --expect PATTERN, or expect.pattern in the config file.";

/** What the scenario itself asks for. */
export function declaredExpectation({ expect = {}, ready }: Scenario): Expectation {
  const { exitCode = 0, stdout, pattern } = expect;
  const isDeclared = stdout !== undefined;
  return { exitCode, stdout: isDeclared ? Buffer.from(stdout) : null, isDeclared, pattern, ready };
}

export function inHome(expected: Expectation, home: string): Expectation {
  if (!expected.stdout || !expected.home) return expected;
  const asBytes = (path: string) => Buffer.from(path).toString("latin1");
  const text = expected.stdout.toString("latin1").replaceAll(asBytes(expected.home), () => asBytes(home));
  return { ...expected, home, stdout: Buffer.from(text, "latin1") };
}

export function expectsAlike(one: Expectation, other: Expectation): boolean {
  const [ours, theirs] = [one, other].map((expected) => inHome(expected, "~").stdout);
  return one.exitCode === other.exitCode && (!ours || !theirs || ours.equals(theirs));
}

const EXCERPT = { lines: 12, characters: 200 };

function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case "exit":
      return `exited with code ${ending.code}`;
    case "ready":
      return "printed its ready line";
    case "signal":
      return `was killed by ${ending.signal}`;
    case "timeout":
      return `was stopped after ${ending.seconds} s (--timeout raises the limit)`;
    case "not-started":
      return `could not be started: ${ending.cause}`;
  }
}

function lastLines(output: Buffer): string[] {
  const tail = stripVTControlCharacters(output.subarray(-64 * 1024).toString());
  const lines = tail.split(/\r?\n/).filter((line) => line.trim() !== "");
  // Binary output must not steer the terminal that shows the message.
  return lines
    .slice(-EXCERPT.lines)
    .map((line) => line.slice(0, EXCERPT.characters).replace(/(?!\t)\p{Cc}/gu, "\uFFFD"));
}

export const exitedWith = ({ ending }: Outcome, code: number): boolean =>
  ending.kind === "exit" && ending.code === code;

/** How it ended, then its own last words. */
export function describeOutcome(who: string, outcome: Outcome): string {
  const words = lastLines(outcome.stderr.length > 0 ? outcome.stderr : outcome.stdout);
  return [`${who} ${describeEnding(outcome.ending)}${words.length > 0 ? ":" : "."}`, ...words].join("\n");
}

/** The first line in which two outputs differ, as each has it. */
export function firstDifference(one: Buffer, other: Buffer): { line: number; one: string; other: string } {
  let offset = 0;
  while (offset < one.length && one[offset] === other[offset]) offset++;
  const before = one.subarray(0, offset);
  const start = Math.max(before.lastIndexOf("\n") + 1, offset - EXCERPT.characters / 2);
  const quote = (output: Buffer) => {
    const text = output.subarray(start, start + EXCERPT.characters).toString();
    return text === "" ? "nothing" : JSON.stringify(/^.*\n?/.exec(text)?.[0]);
  };
  return { line: before.reduce((line, byte) => line + Number(byte === 0x0a), 1), one: quote(one), other: quote(other) };
}

export const endedAsExpected = (outcome: Outcome, { ready, exitCode }: Expectation): boolean =>
  ready ? outcome.ending.kind === "ready" : exitedWith(outcome, exitCode);

function describeWrongEnding(who: string, outcome: Outcome, { ready, exitCode }: Expectation): string {
  if (ready)
    return describeOutcome(`${who} printed no line that matches the ready pattern ${show(ready)}. It`, outcome);
  return describeOutcome(exitCode === 0 ? who : `${who} should exit with code ${exitCode}, but`, outcome);
}

const show = ({ source }: RegExp): string => `/${source}/`;

function requireWholeOutput({ stdout, stdoutBytes }: Outcome, who: string): void {
  if (stdoutBytes <= stdout.length) return;
  throw new RunFailure(
    "wrong-output",
    `${who} printed ${stdoutBytes} bytes, and only the first ${stdout.length} can be checked. ` +
      "Have it print less, or give --expect a pattern that matches within those.",
  );
}

/** Throws `RunFailure` unless the run did what is expected. */
export function checkOutcome(outcome: Outcome, expected: Expectation, who = "The program"): void {
  const { stdout, pattern, isDeclared, remedy } = expected;
  if (!endedAsExpected(outcome, expected)) {
    throw new RunFailure("run-failed", describeWrongEnding(who, outcome, expected));
  }
  if (pattern && outcome.stdout.toString().search(pattern) < 0) {
    requireWholeOutput(outcome, who);
    const lines = lastLines(outcome.stdout);
    const printed = lines.length > 0 ? ["It ends:", ...lines].join("\n") : "It is empty.";
    throw new RunFailure("wrong-output", `${who}'s standard output does not match ${show(pattern)}. ${printed}`);
  }
  if (stdout === null) return;
  requireWholeOutput(outcome, who);
  if (outcome.stdout.equals(stdout)) return;
  const { line, one, other } = firstDifference(stdout, outcome.stdout);
  const headline = isDeclared
    ? `${who}'s line ${line} differs from expect.stdout.`
    : `Line ${line} differs from what the unbundled source prints.`;
  // A program that fails for a reason of its own can exit with the very code that is expected.
  const errors = expected.exitCode === 0 ? [] : lastLines(outcome.stderr);
  const lines = [headline, `expected ${one}`, `printed  ${other}`, ...errors, ...(remedy ? [remedy] : [])];
  throw new RunFailure("wrong-output", lines.join("\n"));
}

/** In the warning about a scenario that exits with an error. Stored results have it. */
export const FAILED_SCENARIO = "fails, so its figures are those of a failed run";

export const isOfFailedScenario = (warning: string): boolean => warning.includes(`" ${FAILED_SCENARIO}`);
