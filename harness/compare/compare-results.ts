import { metricOf, type Unit } from "../model/metrics.js";
import type { Cell, Measurement, Result } from "../model/result.js";
import { type CrossJudgement, judgeAcross } from "./across-runs.js";
import { changesAcross, heedChanges } from "./behaviour.js";
import { type LoadedDifference, type LoadedPlace, loadedAcross } from "./loaded.js";
import { cellKey, cellOf } from "./rows.js";
import { differencesBetween, type RunDifference } from "./run-differences.js";
import { hasMoved, NO_VERDICT } from "./verdict.js";

export interface CrossRow extends Cell, CrossJudgement {
  unit: Unit;
  old: number;
  new: number;
  /** The runs whose figure is predicted, if any. */
  predicted?: ("old" | "new")[];
}

/** A figure that only one run has. `reason` is why the other has none, where it tried. */
export interface LoneRow extends Cell {
  unit: Unit;
  value: number;
  reason?: string;
}

export interface ResultComparison {
  format: 1;
  warnings: string[];
  differences: RunDifference[];
  comparisons: CrossRow[];
  added: LoneRow[];
  lost: LoneRow[];
  /** Absent where no case loaded other files. */
  loaded?: (LoadedPlace & LoadedDifference)[];
}

const UNKNOWN_METRIC = { ...NO_VERDICT, reason: "only a later coldbench knows it" };

const rowsOf = ({ measurements }: Result) => new Map(measurements.map((row) => [cellKey(row), row]));

function onlyIn(rows: Map<string, Measurement>, others: Map<string, Measurement>): LoneRow[] {
  return [...rows].flatMap(([key, { value, unit, ...row }]) => {
    const other = others.get(key);
    if (value === null || typeof other?.value === "number") return [];
    return [{ ...cellOf(row), unit, value, ...(other && { reason: other.reason }) }];
  });
}

/** How a warning about the first result begins. */
export const OLDER_RUN = "The older run";

function warningsOf({ complete, failures, controls }: Result, run: string): string[] {
  const moved = controls.filter(hasMoved);
  return [
    ...(complete ? [] : [`${run} was stopped before its end, so figures may be missing.`]),
    ...failures.map(({ kind, variant, fixture }) => `${run} has a failure: ${variant} (${fixture}), ${kind}.`),
    ...moved.map(({ metric, fixture }) => `${run}'s control moved in ${metric} of ${fixture}: distrust it.`),
  ];
}

/** The result cut down to one fixture's metric, so that judging a row does not search every other. */
function seriesOf(result: Result): (cell: Cell) => Result {
  const keyOf = ({ fixture, metric }: Cell) => `${metric} ${fixture}`;
  const parts = new Map<string, Result>();
  const partAt = (cell: Cell): Result => {
    const part = parts.get(keyOf(cell)) ?? { ...result, measurements: [], comparisons: [], controls: [] };
    parts.set(keyOf(cell), part);
    return part;
  };
  for (const row of result.measurements) partAt(row).measurements.push(row);
  for (const row of result.comparisons) partAt(row).comparisons.push(row);
  for (const row of result.controls) partAt(row).controls.push(row);
  return partAt;
}

/** Matches rows by fixture, label, scenario and metric, and judges each by its metric's own band. */
export function compareResults(old: Result, current: Result): ResultComparison {
  const [before, after] = [rowsOf(old), rowsOf(current)];
  const [oldSeries, newSeries] = [seriesOf(old), seriesOf(current)];
  const changes = changesAcross(old, current, "the older run");
  const comparisons = [...after].flatMap(([key, row]): CrossRow[] => {
    const earlier = before.get(key)?.value ?? null;
    if (earlier === null || row.value === null) return [];
    const metric = metricOf(current, row.metric);
    const judgement = metric ? judgeAcross(oldSeries(row), newSeries(row), row, metric) : UNKNOWN_METRIC;
    const predicted = (["old", "new"] as const).filter(
      (run) => (run === "old" ? before : after).get(key)?.filesFrom === "predicted",
    );
    return [
      {
        ...cellOf(row),
        unit: row.unit,
        old: earlier,
        new: row.value,
        ...judgement,
        ...(predicted.length > 0 && { predicted }),
      },
    ];
  });
  const loaded = loadedAcross(old, current);
  return {
    format: 1,
    warnings: [...new Set([...warningsOf(old, OLDER_RUN), ...warningsOf(current, "The newer run")])],
    differences: differencesBetween(old, current),
    comparisons: comparisons.map((row) => heedChanges(row, changes, current)),
    added: onlyIn(after, before),
    lost: onlyIn(before, after),
    ...(loaded.length > 0 && { loaded }),
  };
}
