import { withVerdicts } from "../../harness/compare/rows.js";
import type { FixtureRecord, Result } from "../../harness/model/result.js";
import type { Block } from "../blocks.js";
import type { Layout } from "../comparison/fixture-view.js";
import { Footnotes } from "../comparison/footnotes.js";
import { OVER_HELLO_NOTE } from "../comparison/over-hello.js";
import { measuringLines } from "../comparison/setup.js";
import { readingNotes } from "../comparison/tables.js";
import { bytecodeOrder } from "./bytecode-order.js";
import { bytecodeRecords } from "./bytecode-records.js";
import { layoutStorage } from "./layout-storage.js";
import { moduleInfo } from "./module-info.js";
import { FilledSection } from "./section.js";
import type { SuiteTable } from "./suite-table.js";

export const SUITE_TABLES: readonly SuiteTable[] = [moduleInfo, bytecodeOrder, bytecodeRecords, layoutStorage];

export const CAVEAT =
  "The published figures compare one commit with the one before. These releases differ in more than that one " +
  "change, and these fixtures are look-alikes of private ones: compare direction and rough size, never digits.";

const tablesOf = ({ plan }: Result): SuiteTable[] =>
  [...new Set(plan.suites)].flatMap((suite) => SUITE_TABLES.filter(({ name }) => name === suite));

function setupLines(result: Result, { sections }: SuiteTable): string[] {
  const isShown = ({ fixture }: { fixture: string }) => sections.some((section) => section.fixture === fixture);
  const used = new Set(result.artifacts.filter(isShown).map(({ engine }) => engine));
  const columns = sections.flatMap(({ variants }) => variants);
  const keys = columns.filter(({ label, heading }) => label !== `bun@${heading}`);
  const legend = [...new Set(keys.map(({ label, heading }) => `"${heading}" is ${label}`))];
  return [
    ...result.engines.filter(({ id }) => used.has(id)).map(({ id, revision }) => `${id}: revision ${revision}`),
    ...(legend.length > 0 ? [`Columns: ${legend.join("; ")}`] : []),
    ...measuringLines(result, result.measurements.filter(isShown)),
  ];
}

/** What was measured, the figures beside the published ones, and how to read them. */
export function suiteTableBlocks(stored: Result, table: SuiteTable, layout: Layout = "narrow"): Block[] {
  const result = withVerdicts(stored);
  const footnotes = new Footnotes();
  const sections = table.sections.map(
    (section) => new FilledSection(result, section, footnotes, layout, table.source !== undefined),
  );
  const tables = sections.flatMap((section) => section.tables());
  const judged = sections.flatMap((section) => section.judged.map((row) => ({ ...row, control: undefined })));
  const notes = [
    ...footnotes.lines(),
    ...table.notes,
    ...(sections.some(({ showsHello }) => showsHello) ? [OVER_HELLO_NOTE] : []),
    ...readingNotes(judged),
  ];
  return [
    { kind: "heading", text: `${table.name}: ${table.title}` },
    {
      kind: "list",
      items: [...setupLines(result, table), ...(table.source ? [`Published: ${table.source}`, CAVEAT] : [])],
    },
    ...tables,
    { kind: "list", items: notes },
  ];
}

/** The table of each suite of the run that has one. */
export function suiteBlocks(result: Result, layout: Layout = "narrow"): Block[] {
  return tablesOf(result).flatMap((table) => suiteTableBlocks(result, table, layout));
}

/** Whether suite tables have a column for each of this fixture's variants, and so can stand in for its own tables. */
export function isInSuiteTable(result: Result, { name, variants }: FixtureRecord): boolean {
  const sections = tablesOf(result).flatMap((table) => table.sections);
  const labels = sections.flatMap((section) => (section.fixture === name ? section.variants : []));
  return variants.every((variant) => labels.some(({ label }) => label === variant));
}
