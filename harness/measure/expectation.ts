import { StepError } from "../errors.js";
import type { Ending, Outcome } from "../native/launch.js";
import type { Failure } from "../results/schema.js";

/** What a run must do to count. */
export interface Expectation {
  exitCode: number;
  /** Null where any output will do. */
  stdout: Buffer | null;
}

export class RunFailure extends StepError {
  constructor(
    readonly kind: Exclude<Failure["kind"], "rejected-cache">,
    message: string,
  ) {
    super(message);
  }
}

const EXCERPT = { lines: 12, characters: 200 };

function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case "exit":
      return `exited with code ${ending.code}`;
    case "signal":
      return `was killed by ${ending.signal}`;
    case "timeout":
      return `was stopped after ${ending.seconds} s (--timeout raises the limit)`;
    case "not-started":
      return `could not be started: ${ending.cause}`;
  }
}

function lastLines(output: Buffer): string[] {
  const tail = output.subarray(-64 * 1024).toString();
  const lines = tail.split(/\r?\n/).filter((line) => line.trim() !== "");
  return lines.slice(-EXCERPT.lines).map((line) => line.slice(0, EXCERPT.characters));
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

/** Throws `RunFailure` unless the run did what is expected. */
export function checkOutcome(outcome: Outcome, expected: Expectation): void {
  if (!exitedWith(outcome, expected.exitCode)) {
    throw new RunFailure("run-failed", describeOutcome("The program", outcome));
  }
  if (expected.stdout === null || outcome.stdout.equals(expected.stdout)) return;
  const { line, one, other } = firstDifference(expected.stdout, outcome.stdout);
  const message = `Line ${line} differs from what the unbundled source prints.\nexpected ${one}\nprinted  ${other}`;
  throw new RunFailure("wrong-output", message);
}
