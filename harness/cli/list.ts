import { FIXTURE_FAMILIES } from "../../generators/index.js";
import { textTable } from "../../reports/blocks.js";
import { ENGINES } from "../engines/index.js";
import { METRICS } from "../measure/metrics.js";
import { storageFigures } from "../model/result-storage.js";
import { type Config, loadConfig } from "../plan/config/load.js";
import { resolveFixture, suitesOf } from "../plan/names.js";
import { STORAGE_PRESETS } from "../plan/storage-presets.js";
import { type FormatFlag, print } from "./output.js";

function catalogue(config: Config) {
  return {
    fixtures: FIXTURE_FAMILIES.flatMap((family) =>
      family.examples.map(({ name, description }) => ({
        name,
        description,
        family: family.pattern,
        scenarios: family.resolve(name)?.scenarios.map((scenario) => scenario.name) ?? [],
      })),
    ),
    programs: Object.keys(config.programs ?? {}).map((name) => {
      const { scenarios } = resolveFixture(name, config);
      return {
        name,
        scenarios: scenarios.map((scenario) => scenario.name),
        description: config.programs?.[name]?.entry ?? "",
      };
    }),
    variants: Object.entries(config.variants ?? {}).map(([name, { engine, flags = [] }]) => ({ name, engine, flags })),
    suites: suitesOf(config),
    engines: ENGINES.map(({ name, versions, options }) => ({ name, versions, options })),
    storage: STORAGE_PRESETS,
    metrics: METRICS,
  };
}

export async function list(flags: FormatFlag & { config?: string }): Promise<void> {
  const all = catalogue(await loadConfig(flags.config ?? null));
  const fixtures = [...all.programs, ...all.fixtures].map(({ name, scenarios, description }) => [
    name,
    scenarios.join(", "),
    description,
  ]);
  const engines = all.engines.flatMap(({ name, versions, options }) => [
    [`${name}@VERSION`, `VERSION is ${versions}`],
    ...options.map((option) => [
      `${name}:${option.name}${option.value ? `=${option.value.example}` : ""}`,
      option.meaning,
    ]),
  ]);
  const metrics = all.metrics.map((metric) => [
    metric.name,
    metric.class,
    metric.meaning + (metric.onRequest ? " (on request)" : ""),
  ]);
  const sizes = FIXTURE_FAMILIES.map(({ pattern }) => pattern).filter((pattern) => pattern.includes("("));
  print(flags, all, [
    {
      ...textTable("Fixtures", ["--fixture", "Scenarios", "What it is"], fixtures),
      notes: [
        `Also ${sizes.join(", ")}.`,
        "A fixture is a program that coldbench generates, or one of your config. A scenario is one way to run it.",
      ],
    },
    textTable(
      "Suites",
      ["--suite", "Subject"],
      all.suites.map(({ name, description }) => [name, description]),
    ),
    {
      ...textTable(
        "Engines and their options",
        ["--variant", "Meaning"],
        [...all.variants.map(({ name, engine, flags }) => [name, [engine, ...flags].join(" ")]), ...engines],
      ),
      notes: ["A variant is an engine and its options, as in bun@1.4.1:minify,sourcemap."],
    },
    {
      ...textTable(
        "Modelled storage",
        ["--storage", "Figures", "What it models"],
        all.storage.map((preset) => [preset.name, storageFigures(preset), preset.description]),
      ),
      notes: ["Or any latency and bandwidth, as in 5ms,50MB/s."],
    },
    {
      ...textTable("Metrics", ["--metrics", "Class", "Meaning"], metrics),
      notes: [
        "An exact figure is the same in every run, a near one almost, and a sampled one varies and is measured many times.",
        "A cold run reads its files from disk, in blocks called pages. A warm run finds them in memory.",
      ],
    },
  ]);
}
