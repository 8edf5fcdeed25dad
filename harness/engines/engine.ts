import type { Scenario } from "../../generators/fixture.js";
import type { Events } from "../events.js";
import type { EngineRecord } from "../results/schema.js";
import type { Command, Subject } from "./subject.js";

/** A fixture whose sources are on disk. */
export interface Program {
  name: string;
  /** Builds run from here, because paths relative to it end up in the artifact. */
  root: string;
  /** Relative to `root`. */
  entry: string;
  moduleFormat: "esm" | "cjs";
  /** Of the sources. */
  hash: string;
  scenarios: readonly Scenario[];
}

export interface OptionDefinition {
  name: string;
  meaning: string;
}

/** A variant's options by name. The value is null for an option that takes none. */
export type BuildOptions = ReadonlyMap<string, string | null>;

export interface BuildJob {
  /** Empty. What the build leaves here is the artifact. */
  outputFolder: string;
  /** Runs one step from the program's root, and throws if it fails. `shown` is its argument list for the record. */
  step(command: Command, shown: readonly string[]): Promise<void>;
}

/** How one engine builds one program with one set of options. */
export interface Recipe {
  /** Everything but the engine and the sources that decides the artifact. It is part of the cache's key. */
  key: unknown;
  build(job: BuildJob): Promise<void>;
  /** Readies a private copy of the artifact for running. */
  open(folder: string): Promise<Subject>;
}

/** An engine at an exact revision. */
export interface Toolchain {
  record: Omit<EngineRecord, "id">;
  /** Artifacts are reused only under the same identity. Normally it is the engine's hash. */
  identity: string;
  /** Runs the unbundled source, from which the expected output is learnt. */
  sourceCommand(program: Program): Command;
  /** Throws `UsageError` for an option that this revision lacks. */
  recipe(program: Program, options: BuildOptions): Promise<Recipe>;
}

export interface Engine {
  name: string;
  /** What may follow `name@`. */
  versions: string;
  options: readonly OptionDefinition[];
  /** Rough sizes on the high side, known without the network, for announcing a run. */
  forecast(
    version: string | null,
  ): Promise<{ needsDownload: boolean; runtimeBytes: number; bytesPerSourceByte: number }>;
  /** `version` is null where the variant gives none. */
  obtain(version: string | null, events: Events): Promise<Toolchain>;
}
