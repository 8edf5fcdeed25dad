import { BLANK, type Block, type Column, type Table, type TableCell, withoutBlankColumns } from "../blocks.js";
import { intervalOf, judgementCells, metricCell, noiseCell, valueCell } from "./cells.js";
import { type FixtureView, hasRowPerVariant, type MetricRow, type Variant } from "./fixture-view.js";
import { Footnotes } from "./footnotes.js";
import { chooseRows, GROUP_TITLES, groupOf } from "./rows.js";

export const TOUCHED_AND_RESIDENT =
  "Touched is what the program read or ran; resident is all a cold run loaded, read-ahead included.";

export const left = (title: string): Column => ({ title, align: "left" });
export const right = (title: string): Column => ({ title, align: "right" });

function columnsFor(variants: Variant[]): Column[] {
  const values = hasRowPerVariant(variants) ? [left("Variant"), right("Value")] : variants.map(({ key }) => right(key));
  return [left("Metric"), ...values, right("Change"), right("Interval"), left("Verdict"), right("Noise")];
}

function cellsFor(row: MetricRow, view: FixtureView, footnotes: Footnotes): TableCell[][] {
  const { variants } = view;
  if (!hasRowPerVariant(variants)) {
    const values = variants.map(({ label }) => valueCell(row, label, footnotes));
    return [[metricCell(row, view), ...values, ...judgementCells(row, variants[1]?.label, footnotes), noiseCell(row)]];
  }
  return variants.map(({ label, key }, index) => [
    metricCell(row, view, index),
    { text: key },
    valueCell(row, label, footnotes),
    ...judgementCells(row, label, footnotes),
    index === 0 ? noiseCell(row) : BLANK,
  ]);
}

/** Needed where the first variant is not everybody's reference. */
function pairingNotes(rows: MetricRow[], variants: Variant[]): string[] {
  const references = new Map(
    rows.flatMap((row) => [...row.comparisons.values()].map((one) => [one.variant, one.reference])),
  );
  const [first] = variants;
  const pairs = variants.flatMap(({ label, key }) => {
    const reference = variants.find((other) => other.label === references.get(label));
    return reference && reference !== first ? [`${key} is compared with ${reference.key}`] : [];
  });
  return pairs.length > 0 ? [`${pairs.join("; ")}; the others with ${first?.key}.`] : [];
}

function scenarioTable(scenario: string | null, rows: MetricRow[], view: FixtureView, footnotes: Footnotes): Table {
  const { variants } = view;
  const groups = Object.entries(GROUP_TITLES).map(([group, title]) => ({
    title,
    rows: rows.filter((row) => groupOf(row) === group).flatMap((row) => cellsFor(row, view, footnotes)),
  }));
  return withoutBlankColumns({
    kind: "table",
    title: scenario === null ? "Artifact" : `Scenario: ${scenario}`,
    columns: columnsFor(variants),
    groups: groups.filter((group) => group.rows.length > 0),
    notes: [
      ...pairingNotes(rows, variants),
      ...(rows.some((row) => groupOf(row) === "pages") ? [TOUCHED_AND_RESIDENT] : []),
    ],
  });
}

/** Explains only what these rows show. */
export function readingNotes(rows: MetricRow[]): string[] {
  const comparisons = rows.flatMap((row) => [...row.comparisons.values()]);
  const sampled = comparisons.filter(intervalOf);
  const levels = [...new Set(sampled.flatMap(({ confidence }) => confidence ?? []))]
    .sort((one, other) => one - other)
    .map((level) => level.toLocaleString("en-US", { style: "percent", maximumFractionDigits: 3 }));
  const confidence = levels.length > 0 ? ` Intervals have ${levels.join(" or ")} confidence.` : "";
  return [
    rows.some((row) => [...row.measurements.values()].some(({ samples }) => samples.length > 1)) &&
      `Values are medians; a change is estimated from paired rounds.${confidence}`,
    comparisons.some(({ verdict }) => verdict === "unsure") &&
      "Unsure: the rounds neither show nor exclude a change that matters; the interval bounds it.",
    rows.some((row) => noiseCell(row).text) &&
      "Noise: how far the control, a second copy of the reference, may lie from the reference.",
  ].filter((note) => note !== false);
}

/** A table for the artifact and one per scenario, then the notes that they share. */
export function fixtureTables(view: FixtureView): Block[] {
  const footnotes = new Footnotes();
  const shown = chooseRows(view.rows, footnotes);
  const tables = view.scenarios.flatMap((scenario) => {
    const rows = shown.filter((row) => row.scenario === scenario);
    return rows.length > 0 ? [scenarioTable(scenario, rows, view, footnotes)] : [];
  });
  const notes = [...footnotes.lines(), ...readingNotes(shown)];
  return [
    ...(tables.length > 0 ? tables : [NO_FIGURES]),
    ...(notes.length > 0 ? [{ kind: "list", items: notes } satisfies Block] : []),
  ];
}

export const NO_FIGURES: Block = { kind: "notice", tone: "warning", text: "No figures were measured." };
