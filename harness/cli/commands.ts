import type { Command } from "commander";
import { declareBisect } from "./declare-bisect.js";
import { declareCompare } from "./declare-compare.js";
import { declareMerge } from "./declare-merge.js";
import { declareReport } from "./declare-report.js";
import { choice, configOption, formatOption, repeated, wholeNumber, workDirOption } from "./flags.js";
import { withRunFlags } from "./run-flags.js";

/** Each command's code is loaded when it runs, so that `--help` and a mistyped flag answer at once. */
export function declareCommands(program: Command): void {
  withRunFlags(program.command("run"))
    .description("build, prove and measure; the first variant or command is the reference")
    .option("--baseline <name>", "gate against a recorded result, whose plan is repeated unless flags say otherwise")
    .option("--against <git-ref>", "gate against your program as it was at that commit, in the same rounds")
    .option(
      "--budget <metric=limit>",
      "gate a metric: a ceiling such as 40MB, or growth such as +5% (repeats)",
      repeated,
    )
    .option("--no-budgets", "ignore the config's budgets")
    .option("--shard <i/n>", "measure only this share of the fixtures; see bench merge")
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

  declareCompare(program);
  declareReport(program);
  declareBisect(program);
  declareMerge(program);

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
