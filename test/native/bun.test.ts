import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { findFixture } from "../../generators/index.js";
import { bytesInMemory } from "../../harness/formats/byte-source.js";
import { readLayout } from "../../harness/formats/layout.js";
import { countTouched } from "../../harness/native/touched.js";
import { compile, QUIET, scratch } from "../support/bun.js";
import { launch, needsMethod, sharedHelper } from "./support.js";

const helper = await sharedHelper();
const fixture = findFixture("routes-40");

describe.each(["1.4.0", "1.4.1"])("routes-40 on Bun %s", (version) => {
  let executable: string;
  let payload: { start: number; end: number }[];
  beforeAll(async () => {
    const folder = scratch();
    await fixture.write(folder);
    executable = await compile(version, folder, ["--bytecode", "--splitting", "--format=esm", fixture.entry]);
    payload = readLayout(bytesInMemory(readFileSync(executable))).ranges.filter(({ name }) => /^payload\./.test(name));
  });

  async function payloadPages(counter, run) {
    const { outcome, touches } = await countTouched(helper, counter, run, [executable]);
    expect(outcome.ending).toEqual({ kind: "exit", code: 0 });
    expect(outcome.stdout).toEqual((await helper.run(run)).stdout);
    const { pageBytes } = helper;
    const inPayload = (at) => payload.some(({ start, end }) => at < end && at + pageBytes > start);
    return touches.filter(({ page }) => inPayload(page * pageBytes)).length;
  }

  test.for(fixture.scenarios)("A and B agree on the payload in $name", async ({ args }, context) => {
    const run = launch(executable, args, { environment: QUIET });
    const traced = await payloadPages(await needsMethod(context, helper, "B"), run);
    const cached = await payloadPages(await needsMethod(context, helper, "A"), run);
    expect(traced).toBeGreaterThan(0);
    expect(Math.abs(cached - traced)).toBeLessThanOrEqual(Math.max(4, traced / 100));
  });

  test.for(fixture.scenarios)("the parts of the RSS sum to a plain run's peak in $name", async ({ args }) => {
    const run = launch(executable, args, { environment: QUIET });
    await helper.evict([executable]);
    await helper.run(run);
    const ratios = [];
    for (let round = 0; round < 5; round++) {
      const { peakRssBytes } = await helper.run(run);
      const { anonymousBytes, fileBytes } = await helper.runSplittingMemory(run);
      ratios.push((anonymousBytes + fileBytes) / peakRssBytes);
    }
    expect(Math.abs(ratios.sort((a, b) => a - b)[2] - 1)).toBeLessThan(0.05);
  });
});
