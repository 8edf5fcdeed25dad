import type { Result } from "../../harness/results/schema.js";
import type { Block } from "../blocks.js";
import { type Layout, viewFixture } from "./fixture-view.js";
import { resultNotices } from "./notices.js";
import { fixtureSetup } from "./setup.js";
import { fixtureTables, NO_FIGURES } from "./tables.js";

/** The whole comparison, ready for any renderer. */
export function describeResult(result: Result, layout: Layout): Block[] {
  const fixtures = result.fixtures.flatMap((fixture) => {
    const view = viewFixture(result, fixture, layout);
    return [...fixtureSetup(result, view), ...fixtureTables(view)];
  });
  return [...resultNotices(result), ...(fixtures.length > 0 ? fixtures : [NO_FIGURES])];
}
