import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Fixture, type FixtureFamily, FixtureLimitError } from "../fixture.js";
import { SCENARIOS } from "./driver.js";
import type { BundleParameters } from "./plan.js";

const MAX_MEGABYTES = 100;
const ENTRY = "entry.mjs";

/** The line through the counts at 12 and at 30 MB; outside them, in proportion to the nearer one. */
function countAt(megabytes: number, at12: number, at30: number): number {
  if (megabytes <= 12) return Math.round((at12 * megabytes) / 12);
  if (megabytes >= 30) return Math.round((at30 * megabytes) / 30);
  return Math.round(at12 + ((at30 - at12) * (megabytes - 12)) / 18);
}

export function bundleParameters(megabytes: number): BundleParameters {
  return {
    seed: 1,
    bytes: megabytes * 1e6,
    functions: countAt(megabytes, 48_000, 135_000),
    topLevelFunctions: countAt(megabytes, 5823, 60_000),
  };
}

function bundleFixture(megabytes: number): Fixture {
  const parameters = bundleParameters(megabytes);
  return {
    name: `bundle-${megabytes}mb`,
    entry: ENTRY,
    moduleFormat: "esm",
    scenarios: SCENARIOS,
    footprint: { sourceBytes: parameters.bytes },
    async write(folder) {
      const { bundleSource } = await import("./source.js");
      await writeFile(join(folder, ENTRY), bundleSource(parameters));
    },
  };
}

function example(megabytes: number): { name: string; description: string } {
  const { functions, topLevelFunctions } = bundleParameters(megabytes);
  const [all, top] = [functions, topLevelFunctions].map((count) => count.toLocaleString("en-US"));
  return {
    name: `bundle-${megabytes}mb`,
    description: `One minified module: ${all} functions, ${top} at the top level`,
  };
}

export const bundleFamily: FixtureFamily = {
  pattern: `bundle-Nmb (N from 1 to ${MAX_MEGABYTES})`,
  examples: [example(12), example(30)],
  resolve(name) {
    const size = /^bundle-(\d+(?:\.\d+)?)mb$/i.exec(name)?.[1];
    if (size === undefined) return undefined;
    const megabytes = Number(size);
    if (!Number.isInteger(megabytes) || megabytes < 1 || megabytes > MAX_MEGABYTES) {
      const remedy = `Choose bundle-Nmb with a whole N from 1 to ${MAX_MEGABYTES}.`;
      throw new FixtureLimitError(`There is no fixture ${name}. ${remedy}`);
    }
    return bundleFixture(megabytes);
  },
};
