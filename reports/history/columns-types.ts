// The one copy of a history that its page carries. Fields called `label` or `title` are fit to show; names are raw.
import type { Series, Step } from "../../harness/model/history.js";
import type { Metric, Unit } from "../../harness/model/metrics.js";

/** Keys of the address. */
export const RUN_KEYS = { chosen: "run", other: "versus" } as const;
export const WIDGET_NAMES = { trend: "trend", otherTrends: "other-trends", twoRuns: "two-runs" } as const;

/** An entry per run, starting at the line's `firstRun`. */
export type Column = (number | null)[];

export interface RunColumns {
  /** For the address: unlike an index, it outlasts a change to the folder. */
  id: string;
  label: string;
  failures: number;
  /** Its engines and machine, as indexes into `facts`. */
  facts: number[];
}

export interface Line extends Pick<Series, "variant" | "basis" | "breaks"> {
  label: string;
  color: string;
  shape: string;
  firstRun: number;
  value: Column;
  ratio: Column;
  low: Column;
  high: Column;
  /** The runs in which the control moved. */
  movedControls: number[];
  steps: { run: number; engines: string; change: Step["change"] }[];
}

/** One metric of one scenario, with a line per variant. */
export interface Trend extends Pick<Series, "fixture" | "scenario" | "metric"> {
  labels: { place: string; metric: string };
  unit: Unit;
  /** Null for a metric that no run declares. */
  rules: Metric | null;
  /** Drawn without the Metric filter. */
  isDefault: boolean;
  lines: Line[];
}

export interface HistoryColumns {
  runs: RunColumns[];
  facts: [subject: string, value: string][];
  trends: Trend[];
}
