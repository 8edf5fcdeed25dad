import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeShards } from "../../harness/compare/merge.js";
import { FIRST_RELEASE_METRICS } from "../../harness/model/metrics.js";
import { resultSchema } from "../../harness/model/result.js";
import { shareOf } from "../../harness/model/shard.js";

const SAMPLE = resultSchema.parse(JSON.parse(readFileSync("test/samples/result.json", "utf8")));
const METRICS = FIRST_RELEASE_METRICS.slice(0, 5);
const ENGINES = ["a", "b", "c"].map((id) => ({ ...SAMPLE.engines[0], id }));
const SEEDED = { seed: 11, numRuns: 100 };

/** What measuring one fixture gives. */
const outcome = fc.record({
  name: fc.stringMatching(/^[a-z]{1,3}$/),
  metrics: fc.subarray(METRICS),
  engines: fc.subarray(ENGINES, { minLength: 1 }),
  value: fc.nat(),
  failures: fc.nat(2),
});

/** The result of a run, or of one shard of it. */
function resultOf(all, shard, declares = true) {
  const outcomes = shareOf(all, shard);
  const used = (items, key) => items.filter((item) => outcomes.some((one) => one[key].includes(item)));
  const perVariant = (make) =>
    outcomes.flatMap((one) => one.engines.flatMap(({ id }) => make({ fixture: one.name, variant: id }, one)));
  const rows = perVariant((cell, { metrics, value }) =>
    metrics.map(({ name, unit }) => ({ ...cell, scenario: null, metric: name, unit, value, samples: [value] })),
  );
  const judged = rows.map((row) => ({ ...row, reference: "a", ratio: row.value, low: 1, high: 2, verdict: "worse" }));
  return resultSchema.parse({
    ...SAMPLE,
    complete: true,
    plan: { ...SAMPLE.plan, shard },
    machine: { ...SAMPLE.machine, load: null },
    engines: used(ENGINES, "engines"),
    metrics: declares ? used(METRICS, "metrics") : undefined,
    fixtures: outcomes.map(({ name }) => ({ ...SAMPLE.fixtures[0], name })),
    artifacts: perVariant((cell) => ({ ...SAMPLE.artifacts[0], ...cell })),
    // Equal rows of one fixture are all kept.
    failures: perVariant((cell, { failures }) =>
      Array(failures).fill({ ...cell, kind: "run-failed", scenario: null, message: "no" }),
    ),
    warnings: ["every shard says this", ...outcomes.map(({ name }) => `about ${name}`)],
    measurements: rows,
    comparisons: judged,
    controls: judged,
    checks: [],
    pages: [],
    modules: perVariant((cell, { value }) => ({
      ...cell,
      scenario: "start",
      name: "main.js",
      compile: value,
      link: null,
      evaluate: null,
    })),
  });
}

/** Up to 6 fixtures over up to 8 shards, so that some get none. `order` holds each shard's index once. */
const splitRun = fc.integer({ min: 1, max: 8 }).chain((count) =>
  fc.record({
    outcomes: fc.uniqueArray(outcome, { minLength: 1, maxLength: 6, selector: ({ name }) => name }),
    order: fc.shuffledSubarray(
      Array.from({ length: count }, (_, place) => place + 1),
      { minLength: count },
    ),
  }),
);

const shardsOf = ({ outcomes, order }, declares = (_index) => true) =>
  order.map((index) => ({
    path: `shard-${index}`,
    result: resultOf(outcomes, { index, count: order.length }, declares(index)),
  }));

/** Sorts the lists whose order the shards cannot tell. */
const settled = (result) => ({
  ...result,
  engines: result.engines.toSorted((one, other) => one.id.localeCompare(other.id)),
  metrics: result.metrics?.toSorted((one, other) => one.name.localeCompare(other.name)),
  warnings: result.warnings.toSorted(),
});

test("shards in any order give one result, that of the run that was not split", () => {
  const property = fc.property(splitRun, fc.boolean(), (run, declares) => {
    const merge = (order) => mergeShards(shardsOf({ ...run, order }, () => declares));
    const merged = merge(run.order);
    expect(merged).toEqual(merge(run.order.toSorted()));
    expect(settled(merged)).toEqual(settled(resultOf(run.outcomes, null, declares)));
  });
  fc.assert(property, SEEDED);
});

test("the metrics keep the order that each shard gives them", () => {
  const property = fc.property(splitRun, (run) => {
    const shards = shardsOf(run);
    const merged = mergeShards(shards).metrics.map(({ name }) => name);
    for (const { result } of shards) {
      const own = result.metrics.map(({ name }) => name);
      expect(merged.filter((name) => own.includes(name))).toEqual(own);
    }
  });
  fc.assert(property, SEEDED);
});

test("a shard without declarations loses none of its metrics beside one that has them", () => {
  const property = fc.property(splitRun, (run) => {
    const merged = mergeShards(shardsOf(run, (index) => index % 2 === 1));
    expect(settled(merged).metrics).toEqual(settled(resultOf(run.outcomes, null)).metrics);
  });
  fc.assert(property, SEEDED);
});

test("a missing or doubled shard is refused by name", () => {
  const property = fc.property(splitRun, fc.nat(), (run, place) => {
    const [shard, ...others] = shardsOf(run);
    const name = `Shard ${run.order[0]}/${run.order.length}`;
    expect(() => mergeShards(others)).toThrow(others.length > 0 ? `${name} is missing` : "of every shard");
    const doubled = [shard, ...others].toSpliced(place % (others.length + 2), 0, shard);
    expect(() => mergeShards(doubled)).toThrow(`${name} is given twice`);
  });
  fc.assert(property, SEEDED);
});

test("shards that only word a metric's meaning differently are joined", () => {
  const outcomes = ["x", "y"].map((name) => ({ name, metrics: METRICS, engines: ENGINES, value: 1, failures: 0 }));
  const shards = shardsOf({ outcomes, order: [1, 2] });
  shards[1].result.metrics[0].meaning = "Reworded";
  expect(mergeShards(shards).metrics).toEqual(METRICS);
});

test("shards that declare one metric differently are refused", () => {
  const outcomes = ["x", "y"].map((name) => ({ name, metrics: METRICS, engines: ENGINES, value: 1, failures: 0 }));
  const shards = shardsOf({ outcomes, order: [1, 2] });
  shards[1].result.metrics[0].unit = "s";
  expect(() => mergeShards(shards)).toThrow(`shard-1 and shard-2 declare ${METRICS[0].name} differently (unit)`);
});

test("a time with an offset is read as UTC, and the earliest shard by time dates the whole", () => {
  const at = (createdAt) => resultSchema.parse({ ...SAMPLE, createdAt }).createdAt;
  expect(at("2026-03-01T01:00:00+02:00")).toBe("2026-02-28T23:00:00.000Z");
  expect(resultSchema.safeParse({ ...SAMPLE, createdAt: "yesterday" }).success).toBe(false);
  const outcomes = ["a", "b"].map((name) => ({ name, metrics: METRICS, engines: ENGINES, value: 1, failures: 0 }));
  const shards = ["2026-02-28T23:30:00Z", "2026-03-01T01:00:00+02:00"].map((time, index) => ({
    path: `shard-${index}`,
    result: { ...resultOf(outcomes, { index: index + 1, count: 2 }), createdAt: at(time) },
  }));
  expect(mergeShards(shards).createdAt).toBe("2026-02-28T23:00:00.000Z");
});
