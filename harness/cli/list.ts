import { FIXTURE_FAMILIES } from "../../generators/index.js";
import { textTable } from "../../reports/blocks.js";
import { ENGINES } from "../engines/index.js";
import { METRICS } from "../results/metrics.js";
import { SUITES } from "../suites/index.js";
import { type FormatFlag, print } from "./output.js";

function catalogue() {
  return {
    fixtures: FIXTURE_FAMILIES.flatMap((family) =>
      family.examples.map(({ name, description }) => ({
        name,
        description,
        family: family.pattern,
        scenarios: family.resolve(name)?.scenarios.map((scenario) => scenario.name) ?? [],
      })),
    ),
    suites: SUITES,
    engines: ENGINES.map(({ name, versions, options }) => ({ name, versions, options })),
    metrics: METRICS,
  };
}

export function list(flags: FormatFlag): void {
  const all = catalogue();
  const fixtures = all.fixtures.map(({ name, scenarios, description }) => [name, scenarios.join(", "), description]);
  const engines = all.engines.flatMap(({ name, versions, options }) => [
    [`${name}@VERSION`, `VERSION is ${versions}`],
    ...options.map((option) => [`${name}:${option.name}`, option.meaning]),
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
      notes: [`Also ${sizes.join(", ")}.`],
    },
    textTable(
      "Suites",
      ["--suite", "Subject"],
      all.suites.map(({ name, description }) => [name, description]),
    ),
    textTable("Engines and their options", ["--variant", "Meaning"], engines),
    textTable("Metrics", ["--metrics", "Class", "Meaning"], metrics),
  ]);
}
