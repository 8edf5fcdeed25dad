/** The files in this folder run on Node, Deno and Bun, inside the measured process. */

/** Holds the job as JSON, so that the command line is the program's alone. */
export const JOB_VARIABLE = "COLDBENCH_PHASES_JOB";

export interface DriverJob {
  /** A file URL. */
  entry: string;
  reportFile: string;
  /** A survey checks each module's format and fills the cache. That takes time, so its figures are dropped. */
  isSurvey: boolean;
  cacheFolder: string | null;
}

/** In seconds. Null where the route has no such figure, or it is counted under another module of a cycle. */
export interface ModuleTimes {
  url: string;
  compile: number;
  link: number | null;
  evaluate: number | null;
}

/** `modules` has a row for each time that a module was compiled. */
export type DriverReport = { modules: ModuleTimes[] } | { refusal: string };

export interface DecodeReport {
  /** The median time to decode every module's cache. */
  seconds: number;
  passes: number;
  /** The passes after which V8 refused junk for the same source, as it does only when it reads what it is given. */
  junkRejections: number;
}
