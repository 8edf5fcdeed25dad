// Turns names into things. A name in the user's config hides one of ours, so that a later release cannot break it.

import { resolve } from "node:path";
import { type Fixture, FixtureLimitError } from "../../generators/fixture.js";
import { FIXTURE_FAMILIES, findFixture } from "../../generators/index.js";
import { ENGINES } from "../engines/index.js";
import { parseVariant, splitVariant, type Variant, withRuntimeFlags, withSurroundings } from "../engines/variant.js";
import { UsageError, unknownName } from "../model/errors.js";
import type { Scenario } from "../model/program.js";
import { withSlashes } from "../store/paths.js";
import { splitWords } from "../store/words.js";
import { type BuildCommand, parseBuildCommand } from "./build-command.js";
import type { Config } from "./config/load.js";
import type { ScenarioConfig } from "./config/schema.js";
import { shortenHome } from "./labels.js";
import { SUITES } from "./suites/index.js";
import type { Suite } from "./suites/suite.js";
import type { UserProgram } from "./user-program.js";

export const PLAIN_RUN: Scenario = { name: "default", args: [] };

export const sameName = (one: string, other: string): boolean =>
  one.trim().toLowerCase() === other.trim().toLowerCase();

/** The exact name if there is one, or else the same in other letter case. */
function lookUp<Value>(table: Record<string, Value> | undefined, typed: string): [string, Value] | undefined {
  const entries = Object.entries(table ?? {});
  return entries.find(([key]) => key === typed.trim()) ?? entries.find(([key]) => sameName(key, typed));
}

const asText = (variables: ScenarioConfig["env"] = {}) =>
  Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, String(value)]));

/** Windows editors and users write backslashes. */
const inFolder = (config: Config, path: string): string => resolve(config.folder, path.replaceAll("\\", "/"));

export const linePattern = (source: string): RegExp => new RegExp(source, "m");

function scenarioOf(name: string, scenario: ScenarioConfig, config: Config): Scenario {
  const { args = [], stdin, stdinFile, folder = ".", env, expect, ready, state } = scenario;
  return {
    name,
    args: typeof args === "string" ? splitWords(args, `The scenario ${name}`) : args,
    input:
      stdinFile === undefined
        ? stdin === undefined
          ? undefined
          : { text: stdin }
        : { file: inFolder(config, stdinFile) },
    folder: inFolder(config, folder),
    environment: asText(env),
    state,
    expect: expect && { ...expect, pattern: expect.pattern === undefined ? undefined : linePattern(expect.pattern) },
    ready: ready === undefined ? undefined : linePattern(ready),
  };
}

const buildOf = (name: string, text: string | undefined, { folder }: Config): BuildCommand | undefined =>
  text === undefined ? undefined : parseBuildCommand(text, folder, `The build of ${name}`);

export function entryProgram(typed: string): UserProgram {
  const name = withSlashes(shortenHome(typed)).replace(/^(\.\/)+/, "");
  return { name, entry: resolve(typed), scenarios: [PLAIN_RUN] };
}

export function resolveFixture(typed: string, config: Config): Fixture | UserProgram {
  const own = lookUp(config.programs, typed);
  if (own) {
    const [name, { entry, build, external, scenarios = {} }] = own;
    const declared = Object.keys(scenarios).length > 0 ? scenarios : { [PLAIN_RUN.name]: {} };
    return {
      name,
      entry: inFolder(config, entry),
      external,
      build: buildOf(name, build, config),
      isOfConfig: true,
      scenarios: Object.entries(declared).map(([key, scenario]) => scenarioOf(key, scenario, config)),
    };
  }
  try {
    const fixture = findFixture(typed.trim());
    if (fixture) return fixture;
  } catch (error) {
    throw error instanceof FixtureLimitError ? new UsageError(error.message) : error;
  }
  const programs = Object.keys(config.programs ?? {});
  const known = [...programs, ...FIXTURE_FAMILIES.flatMap(({ examples }) => examples.map(({ name }) => name))];
  const all = [...programs, ...FIXTURE_FAMILIES.map(({ pattern }) => pattern)].join(", ");
  throw unknownName(
    "fixture",
    typed,
    known,
    `There are: ${all}. For a file of your own, use --entry; for a tool on npm, --package.`,
  );
}

/** A program of the config keeps its build when it is given by its file, which may otherwise be stale. */
export function buildOfEntry(entry: string, config: Config): BuildCommand | undefined {
  const [name, own] =
    Object.entries(config.programs ?? {}).find(([, one]) => inFolder(config, one.entry) === entry) ?? [];
  return name === undefined ? undefined : buildOf(name, own?.build, config);
}

export function suitesOf(config: Config): Suite[] {
  const own = Object.entries(config.suites ?? {}).map(
    ([name, { description = "From the config", storage, ...part }]) => ({
      name,
      description,
      parts: [{ variants: [], scenarios: [], metrics: [], ...part, ...(storage && { storage: [storage].flat() }) }],
    }),
  );
  return [...own, ...SUITES.filter(({ name }) => !lookUp(config.suites, name))];
}

export function resolveSuite(typed: string, config: Config): Suite {
  const suites = Object.fromEntries(suitesOf(config).map((suite) => [suite.name, suite]));
  const [, suite] = lookUp(suites, typed) ?? [];
  if (suite) return suite;
  throw unknownName("suite", typed, Object.keys(suites), "`bench list` shows them all.");
}

export function resolveVariant(typed: string, config: Config): Variant {
  const { engine } = splitVariant(typed);
  const whole = lookUp(config.variants, typed);
  const [name = typed, own] = whole ?? lookUp(config.variants, engine) ?? [];
  if (own) {
    const variant = parseVariant(own.engine);
    const version = variant.version?.replace(/^\.\.?[/\\].*/s, (path) => inFolder(config, path)) ?? null;
    const definedIn = config.path === undefined ? undefined : { path: config.path, name, typed };
    const configured = {
      ...variant,
      version,
      definedIn,
      flags: [...(own.flags ?? []), ...variant.flags],
      external: [...variant.external, ...(own.external ?? [])],
      environment: asText(own.env),
      buildEnvironment: asText(own.buildEnv),
      runEnvironment: { ...variant.runEnvironment, ...asText(own.runEnv) },
    };
    return withSurroundings(withRuntimeFlags(configured, own.runFlags ?? []), whole ? "" : typed);
  }
  const names = [...Object.keys(config.variants ?? {}), ...ENGINES.map(({ name }) => name)];
  if (config.variants && !/[@:]/.test(engine) && !names.includes(engine.toLowerCase())) {
    throw unknownName("variant", engine, names);
  }
  return parseVariant(typed);
}
