import type { Command } from "commander";
import { DEFAULTS } from "../run/defaults.js";
import { MAX_ROUNDS } from "../statistics/stop-rule.js";
import {
  choice,
  commaSeparated,
  configOption,
  formatOption,
  repeated,
  seconds,
  wholeNumber,
  workDirOption,
} from "./flags.js";

/** Each command's code is loaded when it runs, so that `--help` and a mistyped flag answer at once. */
export function declareCommands(program: Command): void {
  program
    .command("run")
    .description("build, prove and measure; the first variant or command is the reference")
    .option("--entry <file>", "a JavaScript or TypeScript program of your own (repeats)", repeated)
    .option("--fixture <name>", "a generated program, such as routes-100, or one in the config (repeats)", repeated)
    .option("--suite <name>", "a named list of fixtures, variants and metrics (repeats)", repeated)
    .option("--over-hello", "also measure the empty program, and show figures over it")
    .option("--variant <variant>", `ENGINE[:OPTION,...] (repeats; default: ${DEFAULTS.variants.join(", ")})`, repeated)
    .option("--command <command>", "a program that is built already, as 'EXE ARGS' (repeats)", repeated)
    .option("--name <label>", "a label, once for each variant and then each command", repeated)
    .option("--scenario <name[=args]>", "pick a scenario, or define one (repeats)", repeated)
    .option("--expect <pattern>", "a regular expression for output that varies between runs")
    .option("--ready <pattern>", "for a server: measure when a line matches, then stop it")
    .option("--sweep", `try every build mode of the engine (default: ${DEFAULTS.sweepEngine})`)
    .addOption(configOption())
    .option("--metrics <list>", "names or their first part, such as size,wall.warm", commaSeparated)
    .option("--rounds <n>", "a fixed number of rounds, in place of the stop rule", wholeNumber(1, MAX_ROUNDS))
    .option("--time-budget <seconds>", `for one fixture's rounds (default: ${DEFAULTS.timeBudgetSeconds})`, seconds)
    .option("--timeout <seconds>", `for one run of a program (default: ${DEFAULTS.timeoutSeconds})`, seconds)
    .option("--seed <n>", `of the order within rounds (default: ${DEFAULTS.seed})`, wholeNumber(0, 2 ** 31 - 1))
    .addOption(choice("--page-method <method>", "how to count touched pages (default: by calibration)", ["A", "B"]))
    .option("--breakdown", "also print pages by bytecode part and by package")
    .option("--out <dir>", "for result.json and index.html (default: a new folder under .bench/)")
    .addOption(workDirOption())
    .addOption(formatOption())
    .action(async (flags) => (await import("./run.js")).run(flags));

  program
    .command("inspect")
    .description("explain every byte of an executable, or the difference between two")
    .argument("<file>", "an ELF executable; it is not run")
    .argument("[other]", "a newer one, to list what grew and shrank")
    .addOption(choice("--by <kind>", "who pays for source and bytecode", ["region", "chunk", "file", "package"]))
    .option("--metafile <file>", "the bundler's metafile, once for each executable", repeated)
    .option("--what-if", "also re-encode the module records in each form")
    .option("--top <n>", "rows in each list; the rest fold into one", wholeNumber(1, 1_000_000), 10)
    .addOption(formatOption())
    .action(async (file, other, flags) => (await import("./inspect.js")).inspect(file, other, flags));

  program
    .command("list")
    .description("show the fixtures, suites, engines, options and metrics")
    .addOption(configOption())
    .addOption(formatOption())
    .action(async (flags) => (await import("./list.js")).list(flags));

  program
    .command("doctor")
    .description("say what this machine can measure, and for the rest why not")
    .addOption(workDirOption())
    .addOption(formatOption())
    .action(async (flags) => (await import("./doctor.js")).doctor(flags));

  program
    .command("clean")
    .description("free the caches: engines, artifacts and the helper")
    .option("--keep-engines", "leave the downloaded engines")
    .option("--dry-run", "only show what the caches hold")
    .addOption(formatOption())
    .action(async (flags) => (await import("./clean.js")).clean(flags));
}
