// Rewrites the marked sections of docs/reference/suites.md from baselines/. Run it from the project's root, after a build.
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { resultSchema } from "../harness/model/result.js";
import { resultNotices } from "../reports/comparison/notices.js";
import { renderMarkdown } from "../reports/markdown.js";
import { SUITE_TABLES, suiteTableBlocks } from "../reports/suites/index.js";
import type { SuiteTable } from "../reports/suites/suite-table.js";

export const PAGE = "docs/reference/suites.md";

function sectionText(table: SuiteTable, baseline: string): string {
  const result = resultSchema.parse(JSON.parse(readFileSync(baseline, "utf8")));
  if (!result.plan.suites.includes(table.name)) {
    throw new Error(`${baseline} is not a run of \`bench run --suite ${table.name}\`. Record it again.`);
  }
  // The page has its own heading for each suite.
  const blocks = suiteTableBlocks(result, table).filter(({ kind }) => kind !== "heading");
  const origin = `Recorded on ${result.createdAt.slice(0, 10)} in \`baselines/${table.name}.json\`, by:`;
  const command = `\`\`\`sh\nbench run --suite ${table.name}\n\`\`\``;
  return [origin, command, renderMarkdown([...resultNotices(result), ...blocks])].join("\n\n");
}

/** `page`, with the section of each suite that has a baseline in `folder` written afresh. */
export function withCurrentTables(page: string, folder = "baselines"): string {
  return SUITE_TABLES.reduce((text, table) => {
    const [open, close] = [`<!-- table: ${table.name} -->`, `<!-- end: ${table.name} -->`];
    const [start, end] = [text.indexOf(open), text.indexOf(close)];
    if (start < 0 || end < start) throw new Error(`${PAGE} needs the lines ${open} and ${close}, in that order.`);
    const baseline = join(folder, `${table.name}.json`);
    if (!existsSync(baseline)) return text;
    return `${text.slice(0, start)}${open}\n\n${sectionText(table, baseline)}\n${text.slice(end)}`;
  }, page);
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  writeFileSync(PAGE, withCurrentTables(readFileSync(PAGE, "utf8")));
}
