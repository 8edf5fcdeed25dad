import { Command } from "commander";
import { HARNESS } from "../model/package.js";
import { FLAG_GROUPS } from "./flag-groups.js";
import {
  choice,
  configOption,
  formatOption,
  outOption,
  preferOption,
  repeated,
  resultFormatOption,
  topOption,
  workDirOption,
} from "./flags.js";
import { addHelp } from "./help.js";
import { withGateFlags, withProfileFlags, withRunFlags, withSharedFlags } from "./run-flags.js";

const SAVED_RESULT = "a run's folder, its result.json or a baseline's name";

function declareMeasuringCommands(program: Command): void {
  withProfileFlags(program.command("profile"))
    .summary("say where a program's start-up time goes")
    .description(
      "Say where a program's start-up time goes, by package, module or function, and what importing a package later would save. It saves a page, profile.json and a .cpuprofile.",
    )
    .action(async (flags) => (await import("./profile.js")).profile(flags));

  withGateFlags(withRunFlags(program.command("run")))
    .summary("measure size, start-up time and memory, and compare")
    .description(
      "Measure a program's size, start-up time and memory. Give several packages, commands or variants (ways to build it), and each is compared with the first. It checks what the program prints, and saves result.json and a page. bench list shows the fixtures, engines, options and metrics.",
    )
    .action(async (flags) => (await import("./run.js")).run(flags));

  program
    .command("inspect")
    .summary("say what is in an executable, or how two differ")
    .description(
      "Say what is in an executable made by Bun, Deno, pkg or Node, or how two differ. The file is only read, never run.",
    )
    .argument("<file>", "an executable, or npm:NAME@VERSION[:PATH] to fetch one")
    .argument("[other]", "a newer one, to list what grew and shrank")
    .addOption(choice("--by <kind>", "what each row is", ["region", "chunk", "file", "package", "asset"]))
    .option("--metafile <file>", "the bundler's list of inputs, once for each executable", repeated)
    .option("--sourcemap <file>", "a minified build's source map, once for each executable", repeated)
    .option("--what-if", "also size Bun's import and export records in each encoding")
    .addOption(topOption().default(10))
    .addOption(formatOption())
    .action(async (file, other, flags) => (await import("./inspect.js")).inspect(file, other, flags));

  withSharedFlags(program.command("bisect"))
    .summary("find the release that changed a figure")
    .description(
      "Find the first release of an npm package or an engine (Bun, Node or Deno) that moved a figure, up or down. It saves bisect.json and the last run's result.json.",
    )
    .addOption(formatOption())
    .optionsGroup(FLAG_GROUPS.search)
    .requiredOption("--good <release>", "the older end: a version of --package, or an engine such as bun@1.4.1:minify")
    .requiredOption("--bad <release>", "the newer end; a bare version will do")
    .requiredOption("--metric <name>", "the figure to follow, such as size.total")
    .option("--threshold <change>", "the change to find, such as 5% or 2MB (default: half the whole change)")
    .option("--canaries", "also search canaries and other prereleases")
    .option("--storage <storage>", "the slow disk for a storage.* metric: gp3, or 1ms,125MB/s", repeated)
    .action(async (flags) => (await import("./bisect.js")).bisectCommand(flags));
}

function declareResultCommands(program: Command): void {
  program
    .command("report")
    .summary("show a saved result, or a history of several")
    .description("Show a saved result, or the history of several, and write its page. Nothing is measured.")
    .argument("<result...>", `${SAVED_RESULT}; or a folder of results`)
    .addOption(outOption())
    .option("--open", "open the page in your browser")
    .addOption(preferOption())
    .option(
      "--budget <metric=limit>",
      "rule out a sweep's builds that break it, as in size.total=90MB (repeats)",
      repeated,
    )
    .addOption(resultFormatOption())
    .action(async (results, flags) => (await import("./report.js")).report(results, flags));

  program
    .command("compare")
    .summary("compare two saved results")
    .description(
      "Compare two saved results. It does not fail if the newer is worse; bench run --baseline and --against do.",
    )
    .argument("<old>", SAVED_RESULT)
    .argument("<new>", "the result to compare with it")
    .addOption(resultFormatOption(["summary", "table", "markdown", "json"]))
    .action(async (old, current, flags) => (await import("./compare.js")).compare(old, current, flags));

  const baseline = program
    .command("baseline")
    .summary("keep a result under a name, to compare with later")
    .description("A baseline is a result kept under a name, for bench run --baseline to compare later runs with.");
  withRunFlags(baseline.command("record"))
    .summary("keep a result as baselines/NAME.json")
    .description(
      "Keep a result as baselines/NAME.json, for bench run --baseline NAME. With the flags of bench run, it measures. Without, it measures the config's programs or, if there are none, takes your newest result.",
    )
    .argument("<name>", "letters, digits and . _ @ + -")
    .optionsGroup(FLAG_GROUPS.baseline)
    .option("--from <result>", "keep this saved result, and measure nothing")
    .option("--force", "replace a baseline of that name")
    .action(async (name, flags) => (await import("./baseline.js")).record(name, flags));
  baseline
    .command("list")
    .summary("show the baselines")
    .description("Show this project's baselines (results kept under a name), and those that come with coldbench.")
    .addOption(formatOption())
    .action(async (flags) => (await import("./baseline.js")).list(flags));

  program
    .command("merge")
    .summary("join a run that was split over machines")
    .description("Join the shards of one run: the shares that bench run --shard measured on several machines.")
    .argument("<result...>", "every shard's result.json, or the folder that holds it")
    .addOption(outOption())
    .addOption(resultFormatOption())
    .action(async (paths, flags) => (await import("./merge.js")).merge(paths, flags));
}

function declareSetUpCommands(program: Command): void {
  program
    .command("list")
    .summary("show the engines, build options, metrics and fixtures")
    .description(
      "Show the names that flags take: fixtures (programs that coldbench generates), suites, engines and their build options, slow disks and metrics.",
    )
    .addOption(configOption())
    .addOption(formatOption())
    .action(async (flags) => (await import("./list.js")).list(flags));

  program
    .command("generate")
    .summary("write a fixture's source files")
    .description(
      "Write the source files of a fixture (a program that coldbench generates), to build or read them yourself.",
    )
    .argument("<fixture>", "a name from bench list")
    .argument("<folder>", "a new or empty folder")
    .action(async (name, folder) => (await import("./generate.js")).generate(name, folder));

  program
    .command("doctor")
    .summary("say what this machine can measure")
    .description("Say what this machine can measure and, for the rest, why not and what to do.")
    .addOption(workDirOption())
    .addOption(formatOption())
    .action(async (flags) => (await import("./doctor.js")).doctor(flags));

  program
    .command("clean")
    .summary("free the disk space of downloads and builds")
    .description("Remove the engines, packages and builds that coldbench has cached. Results and baselines stay.")
    .option("--keep-engines", "leave the downloaded engines")
    .option("--dry-run", "only show what the caches hold")
    .addOption(formatOption())
    .action(async (flags) => (await import("./clean.js")).clean(flags));
}

/** Each command's code is loaded when it runs, so that `--help` and a mistyped flag answer at once. */
export function benchCommand(): Command {
  const program = new Command("bench")
    .description("Find out why your command-line tool starts slowly, and keep it from getting slower.")
    .version(HARNESS.version)
    .exitOverride();
  declareMeasuringCommands(program.commandsGroup("Measure and explain:"));
  declareResultCommands(program.commandsGroup("Use saved results:"));
  declareSetUpCommands(program.commandsGroup("Look up and tidy:").helpCommand(true));
  addHelp(program);
  return program;
}
