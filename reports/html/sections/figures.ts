import type { Result } from "../../../harness/model/result.js";
import type { Block, RowGroup } from "../../blocks.js";
import { describeFixture } from "../../comparison/describe.js";
import { suiteBlocks } from "../../suites/index.js";
import { type Section, text } from "../content.js";

export const suitesSection = (result: Result): Section => ({
  title: "Suite",
  items: text(suiteBlocks(result, "wide")),
});

/** Two columns of names would fill a phone's screen, so where each variant has a row, its metric titles their group. */
function withOneNameColumn(block: Block): Block {
  if (block.kind !== "table" || block.columns[0]?.title !== "Metric" || block.columns[1]?.title !== "Variant")
    return block;
  const groups = new Map<string, RowGroup>();
  for (const { title: family, rows } of block.groups) {
    for (const [metric, variant, ...figures] of rows) {
      if (!metric || !variant) continue;
      const title = family ? `${family}: ${metric.text}` : metric.text;
      const group = groups.get(title) ?? { title, rows: [] };
      groups.set(title, group);
      group.rows.push([{ ...variant, scope: metric.scope }, ...figures]);
    }
  }
  return { ...block, columns: block.columns.slice(1), groups: [...groups.values()] };
}

export const figuresSection = (result: Result): Section => ({
  title: "All figures",
  items: result.fixtures.flatMap((fixture) =>
    text(describeFixture(result, fixture, "wide").map(withOneNameColumn), { fixture: fixture.name }),
  ),
});
