import { median } from "../../harness/statistics/median.js";
import { buildResult } from "../reports/build-result.js";

const ROUNDS = 20;
const steady = (value) => Array.from({ length: ROUNDS }, (_, round) => value * (1 + (round % 3) / 1000));
export const erratic = (value) => Array.from({ length: ROUNDS }, (_, round) => value * (round % 2 ? 1.3 : 0.8));

/**
 * A sweep of cli.js from `{ label: { size, time, memory, ...artifact } }`, in MB and ms. A time is one figure, its
 * samples, or either by scenario. Each label has its own bytes, unless it gives a `sha256`.
 */
export function sweptResult(modes, { plan, ...rest } = {}) {
  const fixture = "cli.js";
  const variants = Object.keys(modes);
  const byScenario = (time) => (typeof time === "object" && !Array.isArray(time) ? time : { help: time });
  const scenarios = Object.keys(byScenario(Object.values(modes)[0].time));
  const row = (variant, scenario, metric, unit, given, scale) => {
    if (given === undefined) return [];
    const samples = (Array.isArray(given) ? given : scenario ? steady(given) : [given]).map((one) => one * scale);
    return { fixture, variant, scenario, metric, unit, samples, value: median(samples) };
  };
  const measurements = Object.entries(modes).flatMap(([variant, { size, time, memory = 30 }]) =>
    [
      row(variant, null, "size.compressed", "bytes", size, 1e6),
      ...scenarios.flatMap((name) => [
        row(variant, name, "wall.warm", "s", byScenario(time)[name], 1e-3),
        row(variant, name, "rss.peak", "bytes", memory, 1e6),
      ]),
    ].flat(),
  );
  const artifacts = Object.entries(modes).map(([variant, { size: _, time: __, memory: ___, ...own }]) => ({
    ...{ fixture, variant, engine: /(bun|node|deno)[^: ]*/.exec(variant)[0], sha256: variant, bytes: 0, regions: [] },
    buildCommands: variant.includes("bun") ? [["bun", "build", "--compile", "./cli.js", "--outfile=app"]] : [],
    ...own,
  }));
  const engines = [...new Set(artifacts.map(({ engine }) => engine))].map((id) => ({
    ...{ id, name: id.split("@")[0], version: "1.4.1", revision: "abcdef0", sha256: "e".repeat(64) },
  }));
  const fixtures = [
    { name: fixture, kind: "user", hash: null, variants, scenarios: scenarios.map((name) => ({ name, args: [] })) },
  ];
  const result = buildResult({ variants, fixture, fixtures, engines, artifacts, measurements, ...rest });
  return { ...result, plan: { ...result.plan, sweep: true, rounds: ROUNDS, entries: [fixture], ...plan } };
}
