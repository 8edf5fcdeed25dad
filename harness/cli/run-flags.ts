import type { Command } from "commander";
import { DEFAULTS } from "../model/defaults.js";
import { PROFILE_VIEWS } from "../model/profile.js";
import { STATES } from "../model/program.js";
import { MAX_ROUNDS } from "../statistics/stop-rule.js";
import { FLAG_GROUPS } from "./flag-groups.js";
import {
  choice,
  choices,
  commaSeparated,
  configOption,
  formatOption,
  outOption,
  preferOption,
  repeated,
  resultFormatOption,
  seconds,
  topOption,
  wholeNumber,
  workDirOption,
} from "./flags.js";

const DEFAULT_VARIANTS =
  `your Node for a package, ${DEFAULTS.againstVariants.join(" and ")} to profile or with --against, ` +
  `and otherwise ${DEFAULTS.variants.join(" and ")}`;

/** The flags that `bench bisect` shares with the commands that measure once. */
export function withSharedFlags(command: Command): Command {
  return command
    .optionsGroup(FLAG_GROUPS.program)
    .option("--package <spec>", "a tool on npm as NAME[@VERSION], a tarball or a ./folder (repeats)", repeated)
    .option("--bin <name>", "which of the package's commands to run, if it has several")
    .option("--install-scripts", "let the package and its dependencies run their install scripts")
    .option("--entry <file>", "your own JavaScript or TypeScript program (repeats)", repeated)
    .option("--fixture <name>", "a program that coldbench generates, or one in the config (repeats)", repeated)
    .optionsGroup(FLAG_GROUPS.scenario)
    .option(
      "--scenario <name[=args]>",
      "one way to run the program: a name and arguments, as in help=--help, or a fixture's scenario by name (repeats)",
      repeated,
    )
    .optionsGroup(FLAG_GROUPS.rounds)
    .option("--rounds <n>", "run this many rounds (default: until the figures are precise)", wholeNumber(1, MAX_ROUNDS))
    .option(
      "--time-budget <seconds>",
      `the time for one program's rounds (default: ${DEFAULTS.timeBudgetSeconds})`,
      seconds,
    )
    .optionsGroup(FLAG_GROUPS.output)
    .addOption(outOption())
    .addOption(configOption())
    .addOption(workDirOption());
}

/** Which programs to run and how. */
function withProgramFlags(command: Command): Command {
  return withSharedFlags(command)
    .optionsGroup(FLAG_GROUPS.program)
    .option("--command <command>", "a program that already runs, as 'EXE ARGS' (repeats)", repeated)
    .option("--build <command>", "a command that makes your entry first, such as 'npm run build'")
    .optionsGroup(FLAG_GROUPS.scenario)
    .option("--expect <pattern>", "a regular expression that the output must match, if it varies")
    .option("--ready <pattern>", "for a server: measure until a line matches, then stop it")
    .option("--stdin <file>", "a file for the program's standard input")
    .addOption(
      choices(
        "--state <state>",
        "whether the program's own caches are filled, empty, or from another path (repeats; default: primed)",
        STATES,
      ),
    )
    .option("--timeout <seconds>", `the limit for one run (default: ${DEFAULTS.timeoutSeconds})`, seconds)
    .optionsGroup(FLAG_GROUPS.variant)
    .option(
      "--variant <variant>",
      `an engine and its build options, such as node or bun@1.4.1:minify (repeats; default: ${DEFAULT_VARIANTS})`,
      repeated,
    )
    .optionsGroup(FLAG_GROUPS.rounds)
    .option("--seed <n>", `shuffles the order in each round (default: ${DEFAULTS.seed})`, wholeNumber(0, 2 ** 31 - 1))
    .optionsGroup(FLAG_GROUPS.output)
    .option("--name <label>", "your own label for each variant, then command, then package (repeats)", repeated)
    .option("--secret <name>", "a variable or flag whose value must be in no output (repeats)", repeated);
}

/** What to measure and how: the flags of every command that gives a result. */
export function withRunFlags(command: Command): Command {
  return withProgramFlags(command)
    .optionsGroup(FLAG_GROUPS.program)
    .option("--suite <name>", "a named list of fixtures, variants and metrics (repeats)", repeated)
    .optionsGroup(FLAG_GROUPS.variant)
    .option(
      "--sweep",
      `try every way to build with each --variant's engine, and recommend one (default: ${DEFAULTS.sweepEngine})`,
    )
    .addOption(preferOption())
    .optionsGroup(FLAG_GROUPS.metrics)
    .option("--metrics <list>", "only these figures, by name or first part, as in size,wall.warm", commaSeparated)
    .option("--storage <storage>", "also time a start from a slow disk: gp3, or 1ms,125MB/s (repeats)", repeated)
    .option("--over-hello", "also measure an empty program, and show what yours adds to it")
    .addOption(
      choice("--page-method <method>", "how to count touched pages (default: what works here)", ["A", "B", "C"]),
    )
    .optionsGroup(FLAG_GROUPS.output)
    .option("--breakdown", "also print the files loaded, and the bytes used by package and bytecode part")
    .addOption(resultFormatOption());
}

export function withProfileFlags(command: Command): Command {
  return withProgramFlags(command)
    .optionsGroup(FLAG_GROUPS.profile)
    .option("--savings", "measure what importing each unneeded package later would save")
    .option("--unconfined", "allow --savings where its runs cannot be kept from your files and the network")
    .option("--against <git-ref>", "also profile your entry at that commit, and show the difference")
    .addOption(choice("--by <kind>", "what each row is", PROFILE_VIEWS).default("package"))
    .addOption(topOption())
    .optionsGroup(FLAG_GROUPS.output)
    .addOption(formatOption());
}

/** What `bench run` has beside those. */
export function withGateFlags(command: Command): Command {
  return command
    .optionsGroup(FLAG_GROUPS.gate)
    .option("--against <git-ref>", "fail if your entry is larger or slower than at that commit")
    .option("--baseline <name>", "repeat a run that bench baseline record kept, and fail if it got worse")
    .option(
      "--budget <metric=limit>",
      "a ceiling, as in size.total=40MB, or a limit on growth, as in wall.warm=+5% (repeats)",
      repeated,
    )
    .option("--no-budgets", "ignore the config's budgets")
    .option("--strict", "for CI: keep the default limits beside yours, and exit with 4 if one cannot be checked")
    .optionsGroup(FLAG_GROUPS.program)
    .option("--shard <i/n>", "measure only share I of N of the programs, for bench merge");
}
