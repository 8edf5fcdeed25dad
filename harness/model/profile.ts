// What `bench profile` gives. Times are in seconds.

import type { Phase } from "./recording.js";
import type { Failure, Machine } from "./result.js";

export const PROFILE_FORMAT = 1;
export const PROFILE_VIEWS = ["package", "module", "function"] as const;
export type ProfileView = (typeof PROFILE_VIEWS)[number];

interface Timed {
  name: string;
  /** Its own time. These sum to the profile's total, in each list. */
  time: number;
  /** With all that it was the first to import, or for a function all that it called. */
  total: number;
}

interface Phased extends Timed {
  /** They sum to `time`. A phase that the engine cannot give is absent, and a row in brackets has none. */
  phases: Partial<Record<Phase, number>>;
}

export interface PackageTime extends Phased {
  version: string | null;
  /** The modules from the entry to the one that first imported it. */
  chain: string[];
  /** Whether the scenario's output needs it. Null without `--savings`, and where it could not be tried. */
  needed: boolean | null;
}

export interface ModuleTime extends Phased {
  /** A name in `packages`. */
  package: string;
  /** The name of the module that first imported it. */
  importer: string | null;
}

export interface FunctionTime extends Timed {
  /** A name in `modules`. Null for a row in brackets. */
  module: string | null;
  line: number | null;
}

/** Measured in paired rounds. `low` and `high` are its interval. */
export interface Saving {
  saving: number;
  low: number;
  high: number;
  /** The median of the unchanged program in those rounds. */
  from?: number;
}

/** A package that the program imports directly, and that the scenario's output does not need. */
export interface Deferral extends Saving {
  package: string;
  /** Every place, relative to the program's folder. */
  imports: { file: string; line: number }[];
  /** The other scenarios whose output needs it. */
  neededBy: string[];
  /** Places in other packages. The saving is measured with those left as they are. */
  alsoImportedAt?: { package: string; file: string; line: number }[];
  /** The scenario calls it, to no effect on the output. The saving needs those calls deferred too. */
  isCalled?: boolean;
}

export interface ProfilePlace {
  fixture: string;
  variant: string;
  scenario: string;
}

/** One case. Every list has the largest `time` or `saving` first. */
export interface Profile extends ProfilePlace {
  method: string;
  runs: number;
  /** A profiled run without the profiler's own work. */
  total: number;
  /** The medians of whole runs without and with the profiler. */
  plain: number;
  profiled: number;
  packages: PackageTime[];
  modules: ModuleTime[];
  functions: FunctionTime[];
  deferrals: Deferral[];
  /** Of all the deferrals at once, since savings overlap. Null without any. */
  together: Saving | null;
  /** Of every direct import that is not needed, where those are more than the deferrals and show a saving. */
  allUnneeded?: Saving & { packages: string[] };
  notes: string[];
}

export interface TimeChange {
  /** Null where that side does not load it. */
  before: number | null;
  after: number | null;
  change: number;
  /** Null with too few runs. */
  low: number | null;
  high: number | null;
}

/** The packages' changes sum to that of the total, and the largest comes first. */
export interface ProfileDifference extends ProfilePlace, TimeChange {
  reference: string;
  packages: ({ name: string } & TimeChange)[];
}

export interface Profiles {
  format: typeof PROFILE_FORMAT;
  harness: { name: string; version: string };
  createdAt: string;
  machine: Machine;
  profiles: Profile[];
  differences: ProfileDifference[];
  /** Cases that run, but that no engine could record. */
  unavailable: (ProfilePlace & { reason: string })[];
  failures: Failure[];
  warnings: string[];
}
