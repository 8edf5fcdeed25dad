import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { UsageError } from "../model/errors.js";
import { type Metric, metricsOf } from "../model/metrics.js";
import { type EngineRecord, type Machine, type Result, resultSchema } from "../model/result.js";
import { joinShares } from "../model/shard.js";
import { loadWarnings } from "./doubts.js";

export interface Shard {
  /** What messages call it. */
  path: string;
  result: Result;
}

const DAY_MILLISECONDS = 86_400_000;
const ofFixture = z.object({ fixture: z.string() });

function differingKeys(one: Record<string, unknown>, other: Record<string, unknown>): string[] {
  return Object.keys({ ...one, ...other }).filter((key) => !isDeepStrictEqual(one[key], other[key]));
}

function placeOf({ path, result }: Shard): { index: number; count: number } {
  if (result.plan.shard === null) throw new UsageError(`${path} is not a shard. Give results of bench run --shard.`);
  if (!result.complete) throw new UsageError(`${path} is of a run that did not end. Run that shard again.`);
  return result.plan.shard;
}

function refuseOtherRuns(first: Shard, shards: readonly Shard[]): void {
  const identity = (shard: Shard) => ({
    ...shard.result.plan,
    shard: placeOf(shard).count,
    "coldbench version": shard.result.harness.version,
  });
  for (const shard of shards) {
    const [ours, theirs]: Record<string, unknown>[] = [identity(first), identity(shard)];
    const differences = differingKeys(ours ?? {}, theirs ?? {}).map(
      (key) =>
        `${key === "shard" ? "shard count" : key} ${JSON.stringify(ours?.[key])} and ${JSON.stringify(theirs?.[key])}`,
    );
    if (differences.length === 0) continue;
    throw new UsageError(
      `${first.path} and ${shard.path} are of different runs: ${differences.join("; ")}. ` +
        "Give every shard the same flags.",
    );
  }
}

function inShardOrder(shards: readonly Shard[], count: number): Shard[] {
  const seen = new Map<number, Shard>();
  for (const shard of shards) {
    const { index } = placeOf(shard);
    const earlier = seen.get(index);
    if (earlier) {
      throw new UsageError(`Shard ${index}/${count} is given twice: ${earlier.path} and ${shard.path}. Drop one.`);
    }
    seen.set(index, shard);
  }
  const indices = Array.from({ length: count }, (_, place) => place + 1);
  const missing = indices.filter((index) => !seen.has(index)).map((index) => `${index}/${count}`);
  if (missing.length > 0) {
    const names = missing.length === 1 ? `Shard ${missing[0]} is` : `Shards ${missing.join(", ")} are`;
    throw new UsageError(`${names} missing. Give the result of every shard.`);
  }
  return indices.flatMap((index) => seen.get(index) ?? []);
}

/** One label must mean one build of the engine in every row. */
function joinEngines(shards: readonly Shard[]): EngineRecord[] {
  const known = new Map<string, { engine: EngineRecord; path: string }>();
  const describe = ({ version, revision, sha256 }: EngineRecord) => `${version} (${revision}, ${sha256.slice(0, 12)})`;
  for (const { path, result } of shards) {
    for (const engine of result.engines) {
      const earlier = known.get(engine.id) ?? { engine, path };
      known.set(engine.id, earlier);
      if (isDeepStrictEqual(earlier.engine, engine)) continue;
      throw new UsageError(
        `${engine.id} is ${describe(earlier.engine)} in ${earlier.path} but ${describe(engine)} in ${path}. ` +
          "Give every shard the same exact version, on the same platform.",
      );
    }
  }
  return [...known.values()].map(({ engine }) => engine);
}

/** Each name once, in an order that agrees with every list if there is one. */
function joinOrders(lists: readonly (readonly string[])[]): string[] {
  const heads = lists.flatMap((list) => list.slice(0, 1));
  const next = heads.find((name) => !lists.some((list) => list.includes(name, 1))) ?? heads[0];
  return next === undefined ? [] : [next, ...joinOrders(lists.map((list) => list.filter((name) => name !== next)))];
}

/** Each shard declares only what it measured, and one name must mean one metric in every row. */
function joinMetrics(shards: readonly Shard[]): Metric[] {
  const known = new Map<string, { metric: Metric; path: string }>();
  const orders = shards.map(({ path, result }) => {
    const isMeasured = ({ name }: Metric) => result.measurements.some(({ metric }) => metric === name);
    return (result.metrics ?? metricsOf(result).filter(isMeasured)).map((metric) => {
      const earlier = known.get(metric.name) ?? { metric, path };
      known.set(metric.name, earlier);
      // A release may reword a meaning without changing the metric.
      const keys = differingKeys(earlier.metric, metric).filter((key) => key !== "meaning");
      if (keys.length === 0) return metric.name;
      throw new UsageError(
        `${earlier.path} and ${path} declare ${metric.name} differently (${keys.join(", ")}). ` +
          "Run every shard with the same build of coldbench.",
      );
    });
  });
  return joinOrders(orders).flatMap((name) => known.get(name)?.metric ?? []);
}

function doubtsAbout(first: Shard, shards: readonly Shard[]): string[] {
  const kindOf = (machine: Machine) => ({ ...machine, load: null, memoryBytes: Math.round(machine.memoryBytes / 1e9) });
  const doubts = shards.flatMap((shard) => {
    const { machine, fixtures } = shard.result;
    const own: Record<string, unknown> = kindOf(machine);
    const keys = differingKeys(kindOf(first.result.machine), own);
    if (keys.length === 0 || fixtures.length === 0) return [];
    const facts = keys.map((key) => `${key}: ${machine[key as keyof Machine]}`).join(", ");
    return (
      `${fixtures.map(({ name }) => name).join(", ")} ran on another machine than the one described (${facts}). ` +
      "Compare variants within a fixture, not figures across fixtures or over hello."
    );
  });
  const starts = shards.map(({ result }) => Date.parse(result.createdAt));
  if (Math.max(...starts) - Math.min(...starts) > DAY_MILLISECONDS) {
    doubts.push("the shards began more than a day apart, so one may be left over from an earlier run.");
  }
  return doubts;
}

/** Rows of a fixture go in the fixtures' order. Any other row may be in several shards, and is kept once. */
function joinTable(tables: readonly unknown[], places: ReadonlyMap<string, number>): unknown[] {
  const placed = tables.flat().map((row, serial) => {
    const place = places.get(ofFixture.safeParse(row).data?.fixture ?? "");
    return [place === undefined ? JSON.stringify(row) : serial, { row, place: place ?? -1 }] as const;
  });
  return [...new Map(placed).values()].sort((one, other) => one.place - other.place).map(({ row }) => row);
}

/** Joins all the shards of one run into what the run would have given whole. Throws `UsageError` for any other set. */
export function mergeShards(given: readonly Shard[]): Result {
  const [any] = given;
  if (!any) throw new UsageError("Give the result of every shard.");
  refuseOtherRuns(any, given);
  const shards = inShardOrder(given, placeOf(any).count);
  const [first = any] = shards;
  const results = shards.map(({ result }) => result);

  const fixtures = joinShares(results.map((result) => result.fixtures));
  const places = new Map(fixtures.map(({ name }, place) => [name, place]));
  const twice = fixtures.find(({ name }, place) => places.get(name) !== place);
  if (twice) throw new UsageError(`${twice.name} is in two shards. Give every shard the same config.`);

  const fields: Record<string, unknown>[] = results;
  const tableNames = new Set(fields.flatMap((one) => Object.keys(one).filter((key) => Array.isArray(one[key]))));
  const tables = [...tableNames].map((key) => [
    key,
    joinTable(
      fields.map((one) => one[key] ?? []),
      places,
    ),
  ]);
  const loads = results.flatMap(({ machine }) => machine.load ?? []);
  const machine = { ...first.result.machine, load: loads.length > 0 ? Math.max(...loads) : null };
  const warnings = results.flatMap((one) => one.warnings.filter((text) => !loadWarnings(one.machine).includes(text)));
  return resultSchema.parse({
    ...first.result,
    ...Object.fromEntries(tables),
    createdAt: results.map(({ createdAt }) => createdAt).sort((a, b) => Date.parse(a) - Date.parse(b))[0],
    plan: { ...first.result.plan, shard: null },
    machine,
    engines: joinEngines(shards),
    ...(results.some(({ metrics }) => metrics) && { metrics: joinMetrics(shards) }),
    fixtures,
    warnings: [...new Set([...loadWarnings(machine), ...doubtsAbout(first, shards), ...warnings])],
  });
}
