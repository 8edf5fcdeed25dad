import type { Unmeasurable } from "./errors.js";
import type { Expectation } from "./expectation.js";
import type { Outcome } from "./launch.js";
import type { NeededPages, TouchedPages } from "./needed.js";
import type { Part } from "./parts.js";
import type { Program, Scenario } from "./program.js";
import type { NamedRange } from "./ranges.js";
import type { ArtifactRecord, Figures } from "./result.js";

/** How a program is started, before a scenario adds its own arguments. */
export interface Command {
  executable: string;
  args: readonly string[];
  /** On top of the clean environment. */
  environment: Readonly<Record<string, string>>;
}

export function withEnvironment(command: Command, environment: Command["environment"]): Command {
  return { ...command, environment: { ...command.environment, ...environment } };
}

export type Reading = number | Unmeasurable;
/** By metric name. */
export type Readings = Record<string, Reading>;

export interface SizedFile {
  path: string;
  bytes: number;
}

export interface ArtifactFile extends SizedFile {
  /** Absent for a command's file where only a run can tell, as for a shell. */
  role?: "program" | "runtime" | "cache";
  /** Sorted and disjoint; together they are the file. */
  ranges: readonly NamedRange[];
}

/** Visits sorted, disjoint byte ranges, of which there can be millions. `file` is an index into an artifact's files. */
export type RangeNames = (visit: (file: number, start: number, end: number, name: string) => void) => void;

export const pathsOf = ({ files }: ShippedContents): string[] => files.map(({ path }) => path);

export interface Anatomy {
  /** The `count.*` metrics. */
  counts: Readings;
  /** What a result keeps of it. */
  record: Pick<ArtifactRecord, "packages" | "bytecode" | "moduleRecords">;
  bytecodeParts?: RangeNames;
  packages?: RangeNames;
}

export interface CacheProof {
  hits: Reading;
  /** Set if the engine refused any part of its cache: what was refused, and the likely cause. */
  rejection?: string;
  /** A command that makes the engine report its decode time, and how to read that. */
  decodeTimer: { command: Command; read(outcome: Outcome): Reading } | Unmeasurable;
}

/**
 * Runs a command in one scenario, without judging how it ends. `amend` sees the variables as the scenario and the
 * variant have set them, and gives those to put on top.
 */
export type RunScenario = (
  command: Command,
  amend?: (environment: Command["environment"]) => Command["environment"],
) => Promise<Outcome>;

/** What an artifact's bytes show without a run. */
export interface ShippedContents {
  /** The files that ship. They are its size. */
  files: readonly ArtifactFile[];
  /** The parts that cannot be told apart in these files. */
  unknownParts: Partial<Record<Part, Unmeasurable>>;
  /** Looks inside the regions. That takes a walk over all the bytecode, so it is done once, when first asked for. */
  anatomy(): Anatomy;
  warnings: readonly string[];
}

/** An artifact where it stands, as its engine knows it. */
export interface ArtifactContents extends ShippedContents {
  command: Command;
  /** The program's files are a bundler's prediction of what it loads, until a run is observed. */
  isUnbundled?: boolean;
  /** Its executable holds a JavaScript payload that we can read. */
  hasPayload?: boolean;
  /** Its bundle was changed in a step that is not among the build commands. */
  isRewritten?: boolean;
  /** The variable that names the folder of the engine's cache, where it keeps one. */
  cacheVariable?: string;
  /** Set where running the program does not map its files, so that their pages say nothing. */
  noPages?: Unmeasurable;
  /** A command that makes the engine name the functions that run, and what they needed of its executable. */
  functionLog?: { command: Command; read(outcome: Outcome, touched: TouchedPages): NeededPages } | Unmeasurable;
  /** Called before every run, and not timed. */
  reset?(): Promise<void>;
  proveCache(run: RunScenario): Promise<CacheProof>;
}

/** A program's unbundled modules, with the engine that is to load them. */
export interface ModuleGraph {
  program: Program;
  engine: string;
  executable: string;
  /** Of the runtime. */
  flags: readonly string[];
  usesCache: boolean;
}

/** What every artifact has, whether or not this machine can run it. */
interface ArtifactFacts extends ShippedContents {
  label: string;
  /** The control is a second copy of the reference, under the same label. */
  isControl: boolean;
  sha256: string;
  /** How its files were found, where the build does not settle them. */
  filesFrom?: Figures["filesFrom"];
  /** Its build left packages on disk, which only a run can size. */
  hasExternals?: boolean;
  /** The program's folder. Absent for a command, whose folder only a run shows. */
  root?: string;
  /** For an installed package: nothing outside this folder is its own. */
  boundary?: string;
  package?: ArtifactRecord["package"];
  /** The engine of a package that runs as published, and so has no `build`. */
  engineId?: string;
  /** What it runs on, such as `linux-x64`. */
  platform: string;
  /** Absent for a command. */
  build?: {
    engineId: string;
    commands: string[][];
    /** The variant's variables that those commands had. */
    environment: Command["environment"];
    /** Its program's `files` are those that the build read, and so the key of the cached artifact. */
    graph: ModuleGraph;
    /** Of the build that made the cached artifact. */
    costs: Readings;
    repeat(): Promise<Readings>;
  };
}

/** What a variant built from a program, in a copy of its own; or a command, which was built elsewhere. */
export interface Artifact extends ArtifactFacts, ArtifactContents {
  /** The variant's own variables. */
  environment: Command["environment"];
  expectation(scenario: Scenario): Promise<Expectation>;
  /** For base: throws if a run opened code of head, and returns warnings. `others` are its input, settings and caches. */
  checkOpened?(
    scenario: Scenario,
    opened: { own: readonly string[]; others: readonly string[] } | Unmeasurable,
  ): string[];
  /** Hides what must not go into a result, in what it printed. */
  redact(text: string): string;
}

/** One for another platform. It has a size and no command. */
export interface ForeignArtifact extends ArtifactFacts {
  command?: never;
}

export type BuiltArtifact = Artifact | ForeignArtifact;

export const isForeign = (artifact: BuiltArtifact): artifact is ForeignArtifact => artifact.command === undefined;

/** Why a foreign artifact lacks every figure of a run. */
export const notRunOn = (platform: string): string => `it is built for ${platform}, and is not run on this machine`;

/** How a warning goes on after its variant's name, where a build option may have done nothing. Stored results have it. */
export const UNPROVEN_OPTION = "The executable does not show whether";
