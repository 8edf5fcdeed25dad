import { accessSync, constants, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import which from "which";
import type { Scenario } from "../../generators/fixture.js";
import { hashFile } from "../cache/hash.js";
import { executableSubject } from "../engines/executable.js";
import type { Command, Subject } from "../engines/subject.js";
import { codeOf, UsageError } from "../errors.js";
import { exitedWith } from "../measure/expectation.js";
import { attempt, pathsOf } from "../measure/probe.js";
import { Unmeasurable } from "../native/launch.js";
import type { RunContext } from "./context.js";
import type { Contestant, Job } from "./job.js";
import { memoize } from "./memoize.js";
import { splitWords } from "./scenarios.js";
import { launchScenario } from "./trial.js";

const SHELL_OPERATORS = new Set(["|", "||", "&&", ";", "&", ">", ">>", "<", "2>", "2>&1"]);

function whyNotRunnable(path: string): string | undefined {
  try {
    if (!statSync(path).isFile()) return "is not a file";
    accessSync(path, constants.R_OK | constants.X_OK);
    return undefined;
  } catch (error) {
    return codeOf(error) === "EACCES" ? "may not be both read and run (see chmod +rx)" : "does not exist";
  }
}

function parseCommand(text: string): Command {
  const [program = "", ...args] = splitWords(text, "--command");
  // A quoted operator is an ordinary argument, so look at the text as typed too.
  const operator = args.find((word) => SHELL_OPERATORS.has(word) && text.split(/\s+/).includes(word));
  if (operator || /^\w+=/.test(program)) {
    const remedy = operator ? `To measure a shell too, write sh -c '...'` : `Write env ${program} ...`;
    throw new UsageError(`A --command runs without a shell, so ${operator ?? program} has no meaning in it. ${remedy}`);
  }
  const executable = program.includes("/") ? resolve(program) : which.sync(program, { nothrow: true });
  const problem = executable === null ? "is not on the PATH" : whyNotRunnable(executable);
  if (executable === null || problem) {
    const remedy = "Give the path of an executable, in quotes of its own if it holds spaces.";
    throw new UsageError(`The program ${JSON.stringify(program)} of --command ${problem}. ${remedy}`);
  }
  // Scripts find their interpreter on the user's PATH.
  return { executable, args, environment: process.env.PATH ? { PATH: process.env.PATH } : {} };
}

/** A copy stands in only if it prints what the original prints: a program may look for files beside itself. */
async function provenCopy(subject: Subject, scenario: Scenario, folder: string, context: RunContext): Promise<Subject> {
  const executable = join(folder, basename(subject.command.executable));
  await copyFile(subject.command.executable, executable);
  const copy = executableSubject({ ...subject.command, executable });
  const run = ({ command }: Subject) => context.start(launchScenario(context, command, scenario, process.cwd()));
  const [original, copied] = [await run(subject), await run(copy)];
  if (exitedWith(copied, 0) && copied.stdout.equals(original.stdout)) return copy;
  throw new Unmeasurable("the file cannot be evicted where it stands, and a copy of it does not behave the same");
}

async function enterCommand(command: Command, folder: string, context: RunContext): Promise<Contestant> {
  const subject = executableSubject(command);
  return {
    subject,
    sha256: await hashFile(command.executable),
    folder: process.cwd(),
    expectation: async () => ({ exitCode: 0, stdout: null }),
    evictable: memoize(async (scenario: Scenario) => {
      const { helper } = context;
      if (helper instanceof Unmeasurable) throw helper;
      if (subject.noPages) throw subject.noPages;
      const refusal = await attempt(() => helper.evict(pathsOf(subject)));
      return refusal instanceof Unmeasurable ? provenCopy(subject, scenario, folder, context) : subject;
    }),
  };
}

/** Programs that we did not build. They run where they stand, from the current folder, and must exit with 0. */
export function commandJob(typed: readonly { text: string; label: string }[]): Job {
  const commands = typed.map(({ text, label }) => ({ label, command: parseCommand(text) }));
  return {
    name: "command",
    kind: "command",
    scenarios: [{ name: "default", args: [] }],
    prepare: async (context) => ({
      hash: null,
      entrants: commands.map(({ label, command }) => ({
        label,
        enter: (folder) => enterCommand(command, folder, context),
      })),
    }),
  };
}
