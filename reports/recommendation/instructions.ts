// What to paste into a shell, in the folder of the run, to get a swept build.
// An artifact's `buildCommands` are a record: they run from the program's root, name the engine without its version,
// and leave out the steps that coldbench does itself.

import { posix } from "node:path";
import { bunPackageFor, bunPlatformOf } from "../../harness/model/bun-package.js";
import { SEA_TOOLS } from "../../harness/model/defaults.js";
import type { ArtifactRecord, EngineRecord, Result } from "../../harness/model/result.js";
import { commandText, pathWord, textOf, type Word } from "./shell.js";
import { entryIn, type Sources, sourcesOf } from "./sources.js";

export interface Instructions {
  /** The engine and its version: `Bun 1.4.1`. */
  engine: string;
  /** The executable that the command makes. Null where there is nothing to build, and the command runs the program. */
  output: string | null;
  /** For a POSIX shell. Null where an older result does not name the program's entry. */
  command: string | null;
  notes: string[];
}

interface Job {
  result: Result;
  artifact: ArtifactRecord;
  engine: EngineRecord;
  sources: Sources;
  entry: string;
  output: string;
}

/** As the recipes name it. */
const RECORDED_OUTPUT = "app";
const BUN_FOLDER = ".bench/bun";
/** A project may well have a bundle.cjs or a sea.json of its own. */
const SEA_FILES: Record<string, string> = {
  "bundle.cjs": ".sea.cjs",
  "sea.json": ".sea.json",
  "app.blob": ".sea.blob",
};
const fileName = ({ output }: Job, recorded: string): string =>
  recorded === RECORDED_OUTPUT ? output : Object.hasOwn(SEA_FILES, recorded) ? output + SEA_FILES[recorded] : recorded;
const shell = (text: string): Word => ({ shell: text });
const localPath = ({ id }: EngineRecord): string | undefined => /^[^@]*@(.*\/.*)$/s.exec(id)?.[1];
const installedWord = (engine: EngineRecord): Word => {
  const path = localPath(engine);
  return path ? pathWord(path) : engine.name;
};

/** A path of the run's folder, for a command that runs in the root. */
const fromRoot = ({ sources }: Job, path: string): string =>
  (sources.root === undefined || /^[/~]/.test(path) ? "" : '"$OLDPWD"/') +
  textOf(path.startsWith("~") ? pathWord(path) : path);

function inRoot({ sources: { root } }: Job, words: readonly Word[]): string {
  if (root === undefined) return commandText(words);
  return `(${commandText(["cd", pathWord(root), shell("&&"), ...words])})`;
}

/** The steps that fetch a release of Bun, and the word that runs it. The package `bun` would need its install script. */
function releaseOfBun(job: Job, version: string): { setUp: string[]; bun: Word } {
  const { system, architecture, isMusl = false } = job.result.machine;
  const platform = bunPlatformOf(system, architecture, isMusl);
  if (platform === undefined) return { setUp: [], bun: "bun" };
  const { packageName, member } = bunPackageFor(platform);
  const install = ["npm", "install", "--prefix", BUN_FOLDER, "--ignore-scripts", `bun@npm:${packageName}@${version}`];
  return { setUp: [commandText(install)], bun: shell(fromRoot(job, `${BUN_FOLDER}/node_modules/bun/${member}`)) };
}

function bundlerStep(job: Job, bun: Word, recorded: readonly string[]): string {
  const recordedEntry = entryIn(recorded);
  const isErased = recorded.some((word) => word.startsWith("--cwd="));
  const words = recorded.slice(1).map((word): Word => {
    if (word === recordedEntry) return isErased ? word : pathWord(job.entry);
    // A line break after a brace means nothing to JavaScript, and lets the word fit a screen.
    if (word.startsWith("--banner=require(")) return word.replace("{ var ", "{\nvar ");
    const [, flag, up, name] = /^(--outfile|--bytecode-order|--aot-order)=(\.\.\/)?([\w.-]+)$/.exec(word) ?? [];
    if (name === undefined) return word;
    const file = fileName(job, name);
    return shell(`${flag}=${job.sources.root === undefined ? (up ?? "") : ""}${fromRoot(job, file)}`);
  });
  return inRoot(job, [bun, ...words]);
}

function bunSteps(job: Job): string[] {
  const path = localPath(job.engine);
  // Bun ignores a flag that it lacks, so the command names the release.
  const { setUp, bun } = path ? { setUp: [], bun: shell(fromRoot(job, path)) } : releaseOfBun(job, job.engine.version);
  const steps = job.artifact.buildCommands.map((words) => {
    if (words[0] === "bun") return bundlerStep(job, bun, words);
    if (words[0] !== "env") return inRoot(job, words);
    // Without input of its own, the program would read the lines that were pasted after it.
    const input = pathWord(job.result.plan.stdin ?? "/dev/null");
    const [, variable = "", , ...args] = words;
    return commandText([shell(variable), `./${job.output}`, ...args, shell(`<${textOf(input)}`), shell(">/dev/null")]);
  });
  return [...setUp, ...steps];
}

function singleExecutableSteps(job: Job): string[] {
  const { artifact, engine, output } = job;
  const node = installedWord(engine);
  const useSnapshot = artifact.buildCommands.flat().some((word) => word.includes("startupSnapshot"));
  const bundler = releaseOfBun(job, SEA_TOOLS.bundler);
  return artifact.buildCommands.flatMap((recorded) => {
    if (recorded[0] === "bun") return [...bundler.setUp, bundlerStep(job, bundler.bun, recorded)];
    const [tool = "", ...args] = recorded.map((word) => fileName(job, word));
    if (tool === "postject")
      return commandText(["npx", "--yes", "--ignore-scripts", `postject@${SEA_TOOLS.postject}`, ...args]);
    if (tool !== "node") return commandText([tool, ...args]);
    const [flags, isWhole] = [args.slice(0, -2), args.includes("--build-sea")];
    const files = JSON.stringify({
      main: fileName(job, "bundle.cjs"),
      output: isWhole ? output : fileName(job, "app.blob"),
    });
    const settings = JSON.stringify({
      disableExperimentalSEAWarning: true,
      [useSnapshot ? "useSnapshot" : "useCodeCache"]: true,
      execArgv: flags.length > 0 ? flags : undefined,
    });
    const copy = shell(`&& cp "$(${textOf(node)} -p process.execPath)" ${textOf(output)}`);
    return [
      commandText([
        "printf",
        "%s",
        `${files.slice(0, -1)},`,
        settings.slice(1),
        shell(`>${textOf(fileName(job, "sea.json"))}`),
      ]),
      commandText([node, ...args, ...(isWhole ? [] : [copy])]),
    ];
  });
}

/** Runs the sources in the first scenario, with the cache that was measured. */
function runStep({ result, artifact, engine, sources, entry }: Job): string {
  const hasCache =
    artifact.regions.some(({ name }) => name.startsWith("payload.bytecode")) ||
    /[:,]first-run\b/.test(artifact.variant);
  const flags = artifact.buildSetting?.runtimeFlags ?? [];
  const start: Word[] =
    engine.name === "deno"
      ? [installedWord(engine), "run", "--allow-all", ...(hasCache ? [] : ["--no-code-cache"])]
      : [...(hasCache ? [shell('NODE_COMPILE_CACHE="$HOME/.cache/node"')] : []), installedWord(engine)];
  const args = result.fixtures.find(({ name }) => name === artifact.fixture)?.scenarios[0]?.args ?? [];
  const input = result.plan.stdin === undefined ? [] : [shell(`<${textOf(pathWord(result.plan.stdin))}`)];
  const file = pathWord(posix.join(sources.root ?? ".", entry));
  return commandText([
    ...start,
    ...flags,
    file,
    ...args.map((arg) => (arg.startsWith("~/") ? pathWord(arg) : arg)),
    ...input,
  ]);
}

function notesOf({ buildSetting, buildCommands }: ArtifactRecord, engine: EngineRecord): string[] {
  const { variables = [], hasScenarioSettings } = buildSetting ?? {};
  const notes = [
    variables.length > 0 && `Set ${variables.join(", ")} as the variant does.`,
    hasScenarioSettings &&
      (buildCommands.length === 0 || buildCommands.some(([tool]) => tool === "env")) &&
      "Where it runs the program, add the input, variables and folder that the config gives that scenario.",
    engine.name === "node" &&
      buildCommands.length > 0 &&
      localPath(engine) === undefined &&
      "The node on your PATH becomes the executable, so it must be that version.",
    !buildSetting &&
      engine.name === "node" &&
      buildCommands.length > 0 &&
      "If the bundle still holds an import(), this build fails on it: sweep again to have that checked.",
  ];
  return notes.filter((note) => typeof note === "string");
}

/** Undefined for a label that built nothing. */
export function instructionsFor(result: Result, fixture: string, variant: string): Instructions | undefined {
  const artifact = result.artifacts.find((row) => row.fixture === fixture && row.variant === variant);
  const engine = result.engines.find(({ id }) => id === artifact?.engine);
  if (!artifact || !engine) return undefined;
  const sources = sourcesOf(result, artifact);
  const { entry } = sources;
  const output =
    artifact.buildSetting?.output ?? (entry?.startsWith(`${RECORDED_OUTPUT}/`) ? "app.out" : RECORDED_OUTPUT);
  const isBuilt = artifact.buildCommands.length > 0;
  const facts = {
    engine: `${engine.name.replace(/^./, (letter) => letter.toUpperCase())} ${engine.version}`,
    output: isBuilt ? output : null,
  };
  if (entry === undefined) return { ...facts, command: null, notes: [] };
  const job = { result, artifact, engine, sources, entry, output };
  const steps = !isBuilt ? [runStep(job)] : engine.name === "bun" ? bunSteps(job) : singleExecutableSteps(job);
  const command = [...sources.setUp.map(commandText), ...steps].join("\n");
  const masked = /<secret[ \d]*>/.test(command) ? ["Put your own value in place of each <secret>."] : [];
  return { ...facts, command, notes: [...sources.notes, ...notesOf(artifact, engine), ...masked] };
}
