import { type Fixture, FixtureLimitError } from "../../generators/fixture.js";
import { FIXTURE_FAMILIES, findFixture } from "../../generators/index.js";
import { parseVariant } from "../engines/variant.js";
import { UsageError, unknownName } from "../errors.js";
import type { Plan } from "../results/schema.js";
import { commandJob } from "./command-job.js";
import { fixtureJob } from "./fixture-job.js";
import type { Job } from "./job.js";
import { labelsFor } from "./labels.js";
import { chooseScenarios } from "./scenarios.js";

function resolveFixture(name: string): Fixture {
  try {
    const fixture = findFixture(name.trim());
    if (fixture) return fixture;
  } catch (error) {
    throw error instanceof FixtureLimitError ? new UsageError(error.message) : error;
  }
  const known = FIXTURE_FAMILIES.flatMap(({ examples }) => examples.map((example) => example.name));
  throw unknownName("fixture", name, known, "`bench list` shows them all.");
}

/** Reads every name in the plan, so that a typing mistake costs no download. */
export function planJobs(plan: Plan): Job[] {
  if (plan.fixtures.length + plan.commands.length === 0) {
    throw new UsageError(
      "Say what to measure: --fixture routes-100, or --command 'EXE ARGS'. `bench list` shows more.",
    );
  }
  if (plan.fixtures.length === 0 && plan.variants.length > 0) {
    throw new UsageError("--variant says how to build a fixture, and a --command is built already. Drop --variant.");
  }
  const labels = labelsFor([...plan.variants, ...plan.commands], plan.names);
  const variants = plan.variants.map((text, index) => ({ ...parseVariant(text), label: labels[index] ?? text }));
  const commands = plan.commands.map((text, index) => ({ text, label: labels[variants.length + index] ?? text }));
  const fixtures = new Map(plan.fixtures.map(resolveFixture).map((fixture) => [fixture.name, fixture]));
  const jobs = [
    ...[...fixtures.values()].map((fixture) => fixtureJob(fixture, variants)),
    ...(commands.length > 0 ? [commandJob(commands)] : []),
  ];
  return chooseScenarios(jobs, plan.scenarios);
}
