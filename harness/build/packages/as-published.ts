// A package's command as its users run it.

import { delimiter, dirname, join } from "node:path";
import semver from "semver";
import { executableContents } from "../../engines/executable.js";
import { copyRuntime, ownLibraries } from "../../engines/node/runtime.js";
import { parseVariant } from "../../engines/variant.js";
import { cleanEnvironment } from "../../host/environment.js";
import type { Command } from "../../model/artifact.js";
import { RunFailure } from "../../model/errors.js";
import { declaredExpectation, describeOutcome, type Expectation, FAILED_SCENARIO } from "../../model/expectation.js";
import { memoize } from "../../model/memoize.js";
import type { Scenario } from "../../model/program.js";
import { hashValue } from "../../store/hash.js";
import { type Build, type BuildContext, THIS_PLATFORM } from "../build.js";
import { launchScenario, newSetting } from "../launch-scenario.js";
import { CRASH } from "../learn-expectation.js";
import { redactor } from "../redact.js";
import { manifestOf, packageFolder } from "./bin.js";
import { type InstalledPackage, privateInstallation } from "./installed.js";

/** From here on, a shell's exit code says that what it started was missing or was killed. */
const SHELL_FAILURE = 126;

/** Nothing was built, so there is no source whose output it owes. Only the exit code is learnt. */
async function learnExitCode(command: Command, scenario: Scenario, context: BuildContext): Promise<Expectation> {
  const declared = declaredExpectation(scenario);
  if (scenario.ready || scenario.expect?.exitCode !== undefined) return declared;
  const outcome = await context.host.run(
    launchScenario(command, scenario, await newSetting("package", context), context),
  );
  const { ending } = outcome;
  if (ending.kind === "exit" && ending.code === 0) return declared;
  if (ending.kind !== "exit") throw new RunFailure("run-failed", describeOutcome("The program", outcome));
  if (ending.code >= SHELL_FAILURE || CRASH.test(outcome.stderr.toString())) {
    const remedy = context.plan.installScripts ? "" : "\nIf it needs its install scripts, give --install-scripts.";
    throw new RunFailure("run-failed", `${describeOutcome("The program crashed. It", outcome)}${remedy}`);
  }
  const warning =
    `the scenario "${scenario.name}" ${FAILED_SCENARIO}. ` +
    `Give other arguments with --scenario NAME=ARGS. ${describeOutcome("It", outcome)}`;
  context.events.notice(`The scenario "${scenario.name}" exits with ${ending.code}, and is measured all the same.`);
  return { ...declared, exitCode: ending.code, warning };
}

/** It has a private copy of the running Node, first on the PATH, and no variable that steers Node's cache. */
export async function publishedBuild(
  label: string,
  installed: InstalledPackage,
  scenarios: readonly Scenario[],
  context: BuildContext,
): Promise<Build> {
  const running = parseVariant("node");
  const toolchain = await context.toolchains.obtain(running);
  if (toolchain instanceof RunFailure) return { label, run: () => Promise.reject(toolchain) };
  const runtime = { executable: toolchain.executable, libraries: await ownLibraries(toolchain.executable) };
  const { bin, hash, record } = installed;
  const { version } = toolchain.record;
  const wanted = manifestOf(installed.folder, record.name).engines.node;
  return {
    label,
    async run(folder, warn) {
      if (!semver.satisfies(version, wanted, { includePrerelease: true })) {
        warn(
          `its release ${record.version} asks for Node ${wanted}, and runs here on ${version}. ` +
            "Name an older release, or run bench on a newer Node.",
        );
      }
      const copy = await privateInstallation(installed, folder);
      const node = await copyRuntime(runtime, join(folder, "runtime"));
      const PATH = [dirname(node.executable), process.env.PATH || cleanEnvironment(folder).PATH].join(delimiter);
      const environment = { ...node.environment, PATH };
      const file = join(copy, bin.path);
      const command = bin.nodeFlags
        ? { executable: node.executable, args: [...bin.nodeFlags, file], environment }
        : { executable: file, args: [], environment };
      return {
        ...executableContents(command),
        sha256: hashValue([hash, bin.path]),
        root: packageFolder(copy, record.name),
        boundary: copy,
        engineId: bin.nodeFlags ? running.engineId : undefined,
        platform: THIS_PLATFORM,
        environment: {},
        expectation: memoize((scenario: Scenario) => learnExitCode(command, scenario, context)),
        redact: redactor([], scenarios, {}, context.workFolder),
      };
    },
  };
}
