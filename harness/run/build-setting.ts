import { statSync } from "node:fs";
import { relative, resolve } from "node:path";
import type { Artifact, BuiltArtifact } from "../model/artifact.js";
import type { Program } from "../model/program.js";
import type { Plan } from "../model/result.js";
import type { BuildSetting } from "../model/result-sweep.js";
import { shortenHome } from "../plan/labels.js";
import { isWithin, withSlashes } from "../store/paths.js";

/** The executable must not take the place of a folder, or of the program itself. */
function freeName({ root, files }: Program): string {
  const isTaken = (name: string) =>
    statSync(name, { throwIfNoEntry: false })?.isDirectory() || files.includes(relative(root, resolve(name)));
  let name = "app";
  for (let count = 2; isTaken(name); count++) name = `app-${count}`;
  return name;
}

/** A result can be committed, so it holds the home folder's name nowhere. */
function shownRoot(root: string): string {
  const isNear = isWithin(process.cwd(), root) || isWithin(root, process.cwd());
  return withSlashes(isNear ? relative(process.cwd(), root) || "." : shortenHome(root));
}

/** A folder within a package can have a package.json of its own, and is then the root. */
const entryInPackage = ({ root, entry }: Program, name: string): string =>
  withSlashes(resolve(root, entry)).split(`/node_modules/${name}/`).at(-1) ?? entry;

/** Undefined for a command, which has no build. */
export function buildSettingOf(artifact: BuiltArtifact, plan: Plan): BuildSetting | undefined {
  if (!artifact.build) return undefined;
  const { program, flags } = artifact.build.graph;
  const { environment, isRewritten = false }: Partial<Artifact> = artifact;
  const isOurCopy = program.kind === "generated" || artifact.package !== undefined;
  return {
    root: isOurCopy ? undefined : shownRoot(program.root),
    entry: artifact.package ? entryInPackage(program, artifact.package.name) : program.entry,
    output: freeName(program),
    runtimeFlags: flags.map(shortenHome),
    variables: Object.keys({ ...artifact.build.environment, ...environment }),
    hasScenarioSettings: program.scenarios.some(
      ({ input, folder, environment = {} }) =>
        (input !== undefined && plan.stdin === undefined) ||
        resolve(folder ?? ".") !== process.cwd() ||
        Object.keys(environment).length > 0,
    ),
    isRewritten,
  };
}
