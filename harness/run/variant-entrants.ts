import type { Scenario } from "../../generators/fixture.js";
import type { Program, Rehearsal, Toolchain } from "../engines/engine.js";
import { withEnvironment } from "../engines/subject.js";
import type { Variant } from "../engines/variant.js";
import { UsageError } from "../errors.js";
import { checkOutcome, describeOutcome, type Expectation, exitedWith, RunFailure } from "../measure/expectation.js";
import { buildAgain, installArtifact } from "./artifacts.js";
import type { RunContext } from "./context.js";
import type { Contestant, Entrant } from "./job.js";
import { shortenHome } from "./labels.js";
import { memoize } from "./memoize.js";
import { launchScenario } from "./trial.js";
import { newFolder } from "./work-folder.js";

export type LabelledVariant = Variant & {
  label: string;
  /** A mode of a sweep, which drops out where the release lacks it. */
  isOptional?: boolean;
};

async function learnExpectation(
  program: Program,
  scenario: Scenario,
  toolchain: Toolchain,
  context: RunContext,
): Promise<Expectation> {
  const folder = await newFolder(context.workFolder, "empty");
  const outcome = await context.start(launchScenario(context, toolchain.sourceCommand(program), scenario, folder));
  if (!exitedWith(outcome, 0)) throw new RunFailure("run-failed", describeOutcome("The unbundled source", outcome));
  return { exitCode: 0, stdout: outcome.stdout };
}

/** One entrant for each variant. The first engine that can be had says what all of them must print. */
export async function variantEntrants(
  program: Program,
  variants: readonly LabelledVariant[],
  context: RunContext,
): Promise<Entrant[]> {
  let expectation: Contestant["expectation"] | undefined;
  const entrants: Entrant[] = [];
  for (const variant of variants) {
    const { label } = variant;
    const toolchain = await context.toolchains.obtain(variant);
    if (toolchain instanceof RunFailure) {
      if (!variant.isOptional) entrants.push({ label, enter: () => Promise.reject(toolchain) });
      continue;
    }
    expectation ??= memoize((scenario: Scenario) => learnExpectation(program, scenario, toolchain, context));
    const expected = expectation;
    const recipe = await toolchain.recipe(program, variant).catch((error: unknown) => {
      if (!variant.isOptional || !(error instanceof UsageError)) throw error;
      context.events.notice(`Leaving out ${label}: ${error.message}`);
    });
    if (!recipe) continue;
    if (recipe.slowBecause) context.events.notice(`${label} can take minutes to build: ${recipe.slowBecause}.`);
    const { environment } = variant;
    const runScenario: Rehearsal["runScenario"] = async (command, scenario) => {
      const folder = await newFolder(context.workFolder, "empty");
      const outcome = await context.start(
        launchScenario(context, withEnvironment(command, environment), scenario, folder),
      );
      checkOutcome(outcome, await expected(scenario));
      return outcome;
    };
    const order = { program, toolchain, recipe, label, environment, runScenario };
    entrants.push({
      label,
      async enter(folder) {
        const { subject, sha256, commands, costs } = await installArtifact(order, folder, context);
        return {
          subject,
          sha256,
          // Engines read settings from the folder that they start in.
          folder: await newFolder(context.workFolder, "empty"),
          environment,
          graph: { program, toolchain, usesCache: recipe.usesCache },
          expectation: expected,
          evictable: async () => subject,
          build: { engineId: shortenHome(variant.engineId), commands, costs, repeat: () => buildAgain(order, context) },
        };
      },
    });
  }
  return entrants;
}
