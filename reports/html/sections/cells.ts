// Look-ups that the sections of figures share.

import type { Measurement, Result } from "../../../harness/model/result.js";
import { type FixtureView, viewFixture } from "../../comparison/fixture-view.js";
import { isPredicted, predictedNotes } from "../../comparison/predicted.js";
import { unionOf } from "../charts/bar-table.js";
import { type Item, text } from "../content.js";

/** One fixture in one scenario, or its build. */
export interface Place {
  view: FixtureView;
  title: string;
  scope: { fixture: string; scenario: string | null; metric: string[] };
  /** Those that have a measurement here. */
  variants: string[];
  find(variant: string, metric: string): Measurement | undefined;
}

/** Every place that has a row for one of the metrics. */
export function placesOf(result: Result, metrics: readonly string[], fixtures = result.fixtures): Place[] {
  return fixtures.flatMap((fixture) => {
    const view = viewFixture(result, fixture, "wide");
    return view.scenarios.flatMap((scenario): Place[] => {
      const rows = view.rows.filter((row) => row.scenario === scenario && metrics.includes(row.metric));
      if (rows.length === 0) return [];
      return [
        {
          view,
          title: scenario === null ? fixture.name : `${fixture.name}, ${scenario}`,
          scope: { fixture: fixture.name, scenario, metric: rows.map(({ metric }) => metric) },
          variants: fixture.variants.filter((variant) => rows.some((row) => row.measurements.has(variant))),
          find: (variant, metric) => rows.find((row) => row.metric === metric)?.measurements.get(variant),
        },
      ];
    });
  });
}

/** One line for each reason why figures are missing from these places. */
export function unavailableItems(places: readonly Place[]): Item[] {
  const missing = new Map<string, Measurement[]>();
  for (const { variants, scope, find } of places) {
    for (const row of variants.flatMap((variant) => scope.metric.flatMap((metric) => find(variant, metric) ?? []))) {
      if (row.value !== null) continue;
      const key = JSON.stringify([row.fixture, row.reason]);
      missing.set(key, [...(missing.get(key) ?? []), row]);
    }
  }
  return [...missing.values()].flatMap((rows) => {
    const list = (key: keyof Measurement) => [...new Set(rows.map((row) => row[key] ?? "build"))].join(", ");
    const line = `Not available (n/a): ${list("metric")} of ${list("variant")} (${list("fixture")}: ${list("scenario")}): ${list("reason")}`;
    return text([{ kind: "notice", tone: "muted", text: line }], unionOf(rows));
  });
}

/** Says which of these places' figures are predicted. */
export function predictedItems(places: readonly Place[]): Item[] {
  return places.flatMap(({ variants, scope, find }) => {
    const rows = variants.flatMap((variant) => scope.metric.flatMap((metric) => find(variant, metric) ?? []));
    return predictedNotes(rows).flatMap((note) =>
      text([{ kind: "notice", tone: "muted", text: note }], unionOf(rows.filter(isPredicted))),
    );
  });
}

/** Of the options that have items. Nothing where none has. */
export function choice(
  key: string,
  label: string,
  options: { value: string; label?: string; items: Item[] }[],
): Item[] {
  const filled = options.filter(({ items }) => items.length > 0).map((option) => ({ label: option.value, ...option }));
  return filled.length > 0 ? [{ kind: "choice", key, label, options: filled }] : [];
}

export const sumOf = (values: readonly (number | null | undefined)[]): number =>
  values.reduce<number>((sum, value) => sum + (value ?? 0), 0);
