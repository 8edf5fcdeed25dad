import { type Fixture, FixtureLimitError } from "../../generators/fixture.js";
import { FIXTURE_FAMILIES, findFixture } from "../../generators/index.js";
import { parseVariant } from "../engines/variant.js";
import { UsageError, unknownName } from "../errors.js";
import { type Metric, selectMetrics } from "../results/metrics.js";
import type { Plan } from "../results/schema.js";
import { SUITES } from "../suites/index.js";
import type { SuitePart } from "../suites/suite.js";
import { commandJob } from "./command-job.js";
import { DEFAULTS } from "./defaults.js";
import { fixtureJob } from "./fixture-job.js";
import type { Workload } from "./forecast.js";
import type { Job } from "./job.js";
import { labelsFor } from "./labels.js";
import { chooseScenarios } from "./scenarios.js";

export interface PlannedJob extends Job {
  metrics: readonly Metric[];
  rounds: number | null;
  /** Absent where nothing is built. */
  workload?: Workload;
}

/** All that a run's suites and flags ask of one fixture. */
interface Request extends Omit<SuitePart, "fixtures" | "metrics"> {
  fixture: Fixture;
  metrics: readonly Metric[];
}

function resolveFixture(name: string): Fixture {
  try {
    const fixture = findFixture(name.trim());
    if (fixture) return fixture;
  } catch (error) {
    throw error instanceof FixtureLimitError ? new UsageError(error.message) : error;
  }
  const known = FIXTURE_FAMILIES.flatMap(({ examples }) => examples.map((example) => example.name));
  const patterns = FIXTURE_FAMILIES.map(({ pattern }) => pattern).join(", ");
  throw unknownName("fixture", name, known, `There are: ${patterns}.`);
}

export function resolveSuite(typed: string) {
  const suite = SUITES.find(({ name }) => name === typed.trim().toLowerCase());
  if (suite) return suite;
  throw unknownName(
    "suite",
    typed,
    SUITES.map(({ name }) => name),
    "`bench list` shows them all.",
  );
}

/** A fixture that is asked for twice is measured once, in a way that serves both. */
function merge(one: Request, other: Request): Request {
  const wantsAll = one.scenarios.length === 0 || other.scenarios.length === 0;
  return {
    fixture: one.fixture,
    variants: [...one.variants, ...other.variants.filter((variant) => !one.variants.includes(variant))],
    scenarios: wantsAll ? [] : [...new Set([...one.scenarios, ...other.scenarios])],
    metrics: selectMetrics([...one.metrics, ...other.metrics].map(({ name }) => name)),
    rounds: one.rounds && other.rounds && Math.max(one.rounds, other.rounds),
  };
}

/** Flags replace what a suite says. */
function requestsOf(plan: Plan): Request[] {
  const loose: SuitePart = { fixtures: plan.fixtures, variants: DEFAULTS.variants, scenarios: [], metrics: [] };
  const requests = new Map<string, Request>();
  for (const part of [...plan.suites.flatMap((name) => resolveSuite(name).parts), loose]) {
    for (const fixture of part.fixtures.map(resolveFixture)) {
      const request = {
        fixture,
        variants: plan.variants.length > 0 ? plan.variants : part.variants,
        scenarios: plan.scenarios.length > 0 ? [] : part.scenarios,
        metrics: selectMetrics(plan.metrics.length > 0 ? plan.metrics : part.metrics),
        rounds: plan.rounds ?? part.rounds,
      };
      const earlier = requests.get(fixture.name);
      requests.set(fixture.name, earlier ? merge(earlier, request) : request);
    }
  }
  const hello = requests.get("hello");
  if (hello && plan.fixtures.includes("hello") && plan.suites.length > 0) {
    // As a yardstick it has to be built in every way that the suites build their fixtures.
    requests.set(
      "hello",
      [...requests.values()].reduce((all, other) => merge(all, { ...other, scenarios: [] }), hello),
    );
  }
  return [...requests.values()];
}

/** Reads every name in the plan, so that a typing mistake costs no download. */
export function planJobs(plan: Plan): PlannedJob[] {
  const requests = requestsOf(plan);
  if (requests.length + plan.commands.length === 0) {
    throw new UsageError(
      "Say what to measure: --fixture routes-100, --suite smoke or --command 'EXE ARGS'. `bench list` shows more.",
    );
  }
  if (requests.length === 0 && plan.variants.length > 0) {
    throw new UsageError("--variant says how to build a fixture, and a --command is built already. Drop --variant.");
  }
  const labels = labelsFor([...plan.variants, ...plan.commands], plan.names);

  const jobs = requests.flatMap(({ fixture, metrics, rounds = null, ...request }): PlannedJob[] => {
    const own = plan.variants.length > 0 ? labels : labelsFor(request.variants, []);
    const variants = request.variants.map((text, index) => ({ ...parseVariant(text), label: own[index] ?? text }));
    const workload = { name: fixture.name, footprint: fixture.footprint, variants };
    return chooseScenarios([{ ...fixtureJob(fixture, variants), metrics, rounds, workload }], request.scenarios);
  });
  if (plan.commands.length > 0) {
    const commands = plan.commands.map((text, index) => ({
      text,
      label: labels[plan.variants.length + index] ?? text,
    }));
    jobs.push({ ...commandJob(commands), metrics: selectMetrics(plan.metrics), rounds: plan.rounds });
  }
  // Beside other fixtures, hello is their yardstick and keeps its own scenario.
  const yardstick = jobs.length > 1 ? jobs.filter(({ name }) => name === "hello") : [];
  return [
    ...chooseScenarios(
      jobs.filter((job) => !yardstick.includes(job)),
      plan.scenarios,
    ),
    ...yardstick,
  ];
}
