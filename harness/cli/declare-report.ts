import type { Command } from "commander";
import { resultFormatOption } from "./flags.js";

export function declareReport(program: Command): void {
  program
    .command("report")
    .description("show a saved result, or the history of several, and write its page")
    .argument("<result...>", "a result file, a run's folder, a baseline's name or a folder of results")
    .option("--out <dir>", "for index.html (default: a new folder under .bench/)")
    .option("--open", "open the page in your browser")
    .addOption(resultFormatOption())
    .action(async (results, flags) => (await import("./report.js")).report(results, flags));
}
