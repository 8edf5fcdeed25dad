import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { HistoryBuilder } from "../compare/history/builder.js";
import { messageOf, UsageError } from "../model/errors.js";
import { readResult } from "./read-result.js";

/** `*.json` in the folder and `result.json` in each folder within it, by name. */
export async function resultFilesIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown) => {
    throw new UsageError(`Cannot list ${folder}: ${messageOf(error)}. Give a folder that you may read.`);
  });
  return names.sort().flatMap((name) => {
    const nested = join(folder, name, "result.json");
    if (existsSync(nested)) return [nested];
    return /\.json$/i.test(name) ? [join(folder, name)] : [];
  });
}

/** One bad file must not cost a year of history, so it is named and skipped. */
export async function addStoredFiles(builder: HistoryBuilder, files: readonly string[]): Promise<void> {
  for (const file of files) {
    try {
      builder.add(file, await readResult(file));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      builder.skip(file, error.message);
    }
  }
}
