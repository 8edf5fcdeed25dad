// Rewrites the marked sections of docs/reference/suites.md from baselines/. Run it from the project's root, after a build:
//   bench baseline record NAME --force --suite NAME    (on a quiet machine)
//   npm run build && node dist/scripts/suite-tables.js
// A test fails while the page is out of date. A new table is one file in reports/suites/ and one entry in its index.ts,
// and, if it has published figures, a pair of markers on the page.
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Result, resultSchema } from "../harness/model/result.js";
import type { Block } from "../reports/blocks.js";
import { resultNotices } from "../reports/comparison/notices.js";
import { renderMarkdown } from "../reports/markdown.js";
import { CAVEAT, SUITE_TABLES, suiteTableBlocks } from "../reports/suites/index.js";
import type { SuiteTable } from "../reports/suites/suite-table.js";
import { withSection } from "./marked-sections.js";

export const PAGE = "docs/reference/suites.md";

/** Notes that speak only of rows and tables which the page leaves out. */
const NOTE_ON_THE_REST = /^(Every change is against|Computed pages are)/;

/** The page compares our figures with published ones. `bench report NAME` prints the other rows. */
function publishedPart(table: SuiteTable): SuiteTable {
  const sections = table.sections.map((section) => ({
    ...section,
    groups: section.groups
      .map((group) => ({ ...group, rows: group.rows.filter(({ published }) => published) }))
      .filter(({ rows }) => rows.length > 0),
  }));
  const notes = table.notes.filter((note) => !NOTE_ON_THE_REST.test(note));
  return { ...table, notes, sections: sections.filter(({ groups }) => groups.length > 0) };
}

/** Changes and figures over hello have no published counterpart. */
const withFiguresOnly = (result: Result): Result => ({
  ...result,
  comparisons: [],
  measurements: result.measurements.filter(({ fixture }) => fixture !== "hello"),
});

/** The page has its own heading for each suite, and gives the caveat once. */
function withoutRepeats(block: Block): Block[] {
  if (block.kind === "heading") return [];
  return [block.kind === "list" ? { ...block, items: block.items.filter((item) => item !== CAVEAT) } : block];
}

function sectionText(table: SuiteTable, baseline: string): string {
  const result = resultSchema.parse(JSON.parse(readFileSync(baseline, "utf8")));
  if (!result.plan.suites.includes(table.name)) {
    throw new Error(`${baseline} is not a run of \`bench run --suite ${table.name}\`. Record it again.`);
  }
  const blocks = suiteTableBlocks(withFiguresOnly(result), publishedPart(table)).flatMap(withoutRepeats);
  const origin = `\`bench run --suite ${table.name}\` recorded these figures on ${result.createdAt.slice(0, 10)}.`;
  return [origin, renderMarkdown([...resultNotices(result), ...blocks])].join("\n\n");
}

/** `page`, with the section of each suite that has published figures and a baseline in `folder` written afresh. */
export function withCurrentTables(page: string, folder = "baselines"): string {
  return SUITE_TABLES.filter(({ source }) => source).reduce((text, table) => {
    const baseline = join(folder, `${table.name}.json`);
    if (!existsSync(baseline)) return text;
    return withSection(text, PAGE, table.name, sectionText(table, baseline));
  }, page);
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  writeFileSync(PAGE, withCurrentTables(readFileSync(PAGE, "utf8")));
}
