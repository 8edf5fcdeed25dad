import type { Command } from "commander";
import { formatOption } from "./flags.js";
import { withRunFlags } from "./run-flags.js";

export function declareCompare(program: Command): void {
  const baseline = program.command("baseline").description("record and list results to compare later runs with");
  withRunFlags(baseline.command("record"))
    .description("measure, or take a saved result, and keep it as baselines/NAME.json")
    .argument("<name>", "letters, digits and . _ @ + -")
    .option("--from <result>", "a result file or a run's folder, in place of measuring")
    .option("--force", "replace a baseline of that name")
    .action(async (name, flags) => (await import("./baseline.js")).record(name, flags));
  baseline
    .command("list")
    .description("show this project's baselines and the shipped ones")
    .addOption(formatOption())
    .action(async (flags) => (await import("./baseline.js")).list(flags));

  program
    .command("compare")
    .description("compare two saved results; not a gate")
    .argument("<old>", "a result file, a run's folder or a baseline's name")
    .argument("<new>", "likewise")
    .addOption(formatOption())
    .action(async (old, current, flags) => (await import("./compare.js")).compare(old, current, flags));
}
