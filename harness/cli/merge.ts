import { join, resolve } from "node:path";
import { renderResult } from "../../reports/index.js";
import { exitCodeOf } from "../compare/exit-code.js";
import { mergeShards, type Shard } from "../compare/merge.js";
import { UsageError } from "../model/errors.js";
import { statusOf } from "../store/paths.js";
import { readResult } from "../store/read-result.js";
import { makeOutFolder, saveWithPage } from "./out-folder.js";
import { asArgument, formatOf, type ResultFormatFlag, wantsColor } from "./output.js";

export async function merge(typed: readonly string[], flags: ResultFormatFlag & { out?: string }): Promise<void> {
  const shards: Shard[] = [];
  for (const given of typed) {
    const isFolder = statusOf(given)?.isDirectory();
    const path = isFolder ? join(given, "result.json") : given;
    if (flags.out !== undefined && resolve(flags.out, "result.json") === resolve(path)) {
      throw new UsageError(`--out ${flags.out} would replace the shard ${path}. Choose another folder.`);
    }
    shards.push({ path, result: await readResult(path) });
  }
  const result = mergeShards(shards);
  const folder = await makeOutFolder(flags.out);
  const source = ["report", asArgument(join(folder, "result.json"))];
  process.stdout.write(await renderResult(formatOf(flags), result, { color: wantsColor(), source }));
  console.error(await saveWithPage(folder, result));
  process.exitCode = exitCodeOf(result);
}
