// Draws docs/page-map.svg from a recorded baseline. Run it from the project's root, after a build.
import { realpathSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { TopLevelSpec } from "vega-lite";
import { readResult } from "../harness/store/read-result.js";
import { variantScales } from "../reports/html/look.js";
import { stripsOf } from "../reports/html/page-map/strip.js";
import { stripsSpec } from "../reports/html/page-map/strips-spec.js";
import { svgOf } from "./manual/svg.js";

export const PICTURE = "docs/page-map.svg";
const BASELINE = "baselines/bytecode-order.json";
const FIXTURE = "bundle-12mb";
const SCENARIOS = ["depth-0", "depth-1"];

export async function pageMapSvg(): Promise<string> {
  const result = await readResult(BASELINE);
  const fixture = result.fixtures.find(({ name }) => name === FIXTURE);
  const strips = SCENARIOS.flatMap((scenario) =>
    (fixture ? stripsOf(result, fixture, scenario, "payload") : []).map((strip, index) => ({
      ...strip,
      label: `${scenario}, ${index === 0 ? "old" : "new"} layout (${strip.label})`,
    })),
  );
  if (!fixture || strips.length !== 2 * SCENARIOS.length) {
    throw new Error(`${BASELINE} lacks the page maps of ${FIXTURE}, old and new. Record it again.`);
  }
  const title = {
    text: `Pages of the payload that a program reads: ${FIXTURE}`,
    subtitle: [
      "A column's height is the share of its pages. The grey band names the regions.",
      "depth-0 runs the top-level code; depth-1 also calls the top-level functions.",
    ],
  };
  const spec = { ...stripsSpec(strips, variantScales(fixture.variants), "Offset in the payload"), title, width: 800 };
  return svgOf(spec as TopLevelSpec);
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  writeFileSync(PICTURE, await pageMapSvg());
}
