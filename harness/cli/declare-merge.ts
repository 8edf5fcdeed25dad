import type { Command } from "commander";
import { resultFormatOption } from "./flags.js";

export function declareMerge(program: Command): void {
  program
    .command("merge")
    .description("join the shards of one run")
    .argument("<result...>", "every shard's result.json, or the folder that holds it")
    .option("--out <dir>", "for result.json and index.html (default: a new folder under .bench/)")
    .addOption(resultFormatOption())
    .action(async (paths, flags) => (await import("./merge.js")).merge(paths, flags));
}
