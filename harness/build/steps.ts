// From a benchmark to its cases.

import { type BuiltArtifact, isForeign } from "../model/artifact.js";
import type { Case } from "../model/case.js";
import { RunFailure } from "../model/errors.js";
import type { Benchmark } from "../plan/benchmarks.js";
import { newFolder } from "../store/work-folder.js";
import type { Build, BuildContext, VariantLog } from "./build.js";
import { caseOf, type ProvenRun, proveRun } from "./cases.js";
import { commandBuild } from "./command.js";
import { writeProgram } from "./fixture.js";
import { packageBuilds } from "./packages/builds.js";
import { withShippedFiles } from "./shipped-files.js";
import type { Side } from "./side.js";
import { programReader } from "./user-program.js";
import { variantBuilds } from "./variants.js";

/** Finds what would make the run pointless, such as an option that a release lacks, before anything is measured. */
export async function prepareBuilds(
  benchmark: Benchmark,
  sides: readonly Side[],
  context: BuildContext,
): Promise<Build[]> {
  const { scenarios } = benchmark;
  if (benchmark.kind === "command") return benchmark.variants.map((one) => commandBuild(one, scenarios, context));
  if (benchmark.kind === "package") return packageBuilds(benchmark, context);
  if (benchmark.kind === "generated") {
    const program = { ...(await writeProgram(benchmark.fixture, context)), scenarios };
    return variantBuilds(benchmark.variants, async () => ({ program }), context);
  }
  const { name, variants } = benchmark;
  const builds: Build[] = [];
  for (const side of sides) {
    const read = programReader({ name, entry: side.entry, scenarios: side.scenarios }, context);
    builds.push(...(await variantBuilds(side.variants, read, context, side)));
  }
  return variants.flatMap(({ label }) => builds.filter((build) => build.label === label));
}

async function unlessItFails<Value>(
  log: VariantLog,
  label: string,
  scenario: string | null,
  work: () => Promise<Value>,
) {
  try {
    return log.isSound(label) ? [await work()] : [];
  } catch (error) {
    if (!(error instanceof RunFailure)) throw error;
    log.withdraw(label, scenario, error);
    return [];
  }
}

/** An artifact for each build that works. The control comes last. */
export async function buildArtifacts(
  builds: readonly Build[],
  { folder, withControl }: { folder: string; withControl: boolean },
  log: VariantLog,
): Promise<BuiltArtifact[]> {
  const artifacts: BuiltArtifact[] = [];
  for (const [index, { label, run }] of [...builds, ...builds.slice(0, Number(withControl))].entries()) {
    const build = async () => run(await newFolder(folder, "copy"), (warning) => log.warn(label, warning));
    for (const built of await unlessItFails(log, label, null, build)) {
      artifacts.push({ ...built, label, isControl: index === builds.length });
    }
  }
  return artifacts;
}

/** A case for each scenario of each artifact that runs here and passes all its proofs. */
export async function proveCases(
  artifacts: readonly BuiltArtifact[],
  { name, scenarios }: Benchmark,
  log: VariantLog,
  context: BuildContext,
): Promise<Case[]> {
  const cases: Case[] = [];
  for (const artifact of artifacts) {
    if (isForeign(artifact)) continue;
    const { label, isControl } = artifact;
    context.events.step(
      `Checking that ${name} works on ${label}${isControl ? " (a second copy, to show the noise)" : ""}`,
    );
    const warn = (warning: string) => log.warn(label, warning);
    const runs: ProvenRun[] = [];
    for (const scenario of scenarios) {
      runs.push(...(await unlessItFails(log, label, scenario.name, () => proveRun(artifact, scenario, context, warn))));
    }
    if (!log.isSound(label)) continue;
    const shipped = await withShippedFiles(
      artifact,
      runs.map(({ opened }) => opened),
      warn,
    );
    cases.push(...runs.map((run) => caseOf(shipped, run, context, warn)));
  }
  return cases.filter(({ artifact }) => log.isSound(artifact.label));
}
