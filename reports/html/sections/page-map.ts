import type { FixtureRecord, Result } from "../../../harness/model/result.js";
import type { Table } from "../../blocks.js";
import { rowsOfFixture } from "../../comparison/fixture-rows.js";
import { formatValue } from "../../units.js";
import { type Item, type MapRecipe, type Section, text } from "../content.js";
import { EXTENT_NOUNS, type Strip, stripsOf } from "../page-map/strip.js";
import { STATES, stateTitle } from "../page-map/tally.js";
import { timedStrips, touchesNote } from "../page-map/touches-chart.js";

const FAMILIES = ["touched", "resident"];
const EXTENTS = [
  { extent: "payload", label: "Payload" },
  { extent: "file", label: "Whole file" },
] as const;

const HOW_TO_READ =
  "A column's height is the share of its pages in that state; a single page still leaves a mark. " +
  "Bytes here are whole pages, so with many small files they exceed the figures in the tables. " +
  "Point at or tap a strip for its region and package. Ctrl and the wheel zoom, a drag moves, a double click resets.";

/** What a strip cannot show. */
const LIMITS: readonly [(strip: Strip) => boolean, string][] = [
  [
    ({ hasResident }) => !hasResident,
    "Resident pages were not measured, so a page that was not touched may still have been read ahead.",
  ],
  [
    ({ hasTouched }) => !hasTouched,
    "Touched pages were not counted, so they cannot be told from pages only read ahead.",
  ],
  [
    ({ lacksRuntime }) => lacksRuntime,
    "Touches outside the payload were not counted, since machine code could not be.",
  ],
  [
    ({ counts, touches }) => touches.length === 0 && counts.touched > 0,
    "These touches have no times (method A records none), so their order is not plotted.",
  ],
];

function limitsOf(strips: readonly Strip[]): Item[] {
  return LIMITS.flatMap(([applies, limit]) => {
    const variant = strips.filter(applies).map((strip) => strip.variant);
    const whose = variant.length < strips.length ? `${variant.join(", ")}: ` : "";
    return variant.length > 0 ? text([{ kind: "paragraph", text: whose + limit }], { variant }) : [];
  });
}

function countsTable(strips: readonly Strip[]): Table {
  const states = STATES.filter((state) => strips.some(({ counts }) => counts[state] > 0));
  const rows = strips.map(({ variant, counts }) => [
    { text: variant, scope: { variant } },
    ...states.map((state) => counts[state]).map((count) => ({ text: count > 0 ? formatValue(count, "count") : "" })),
  ]);
  return {
    kind: "table",
    columns: [
      { title: "Variant", align: "left" },
      ...states.map((state) => ({ title: stateTitle(state), align: "right" as const })),
    ],
    groups: [{ rows }],
    notes: [
      `Pages of ${formatValue(strips[0]?.pageBytes ?? 0, "bytes")} in the first round, each counted for the region that fills most of it.`,
    ],
  };
}

/** Why pages that were asked for are missing, once for each reason. */
function reasonsOf(result: Result, fixture: string, scenario: string): Item[] {
  const missing = rowsOfFixture(result.measurements, fixture).filter(
    (row) => row.scenario === scenario && row.reason && FAMILIES.some((family) => row.metric === `${family}.total`),
  );
  const sentenceOf = ({ metric, reason }: (typeof missing)[number]) => `${metric} is unavailable: ${reason}`;
  return [...new Set(missing.map(sentenceOf))].flatMap((sentence) => {
    const variant = missing.filter((row) => sentenceOf(row) === sentence).map((row) => row.variant);
    return text([{ kind: "paragraph", text: `${variant.join(", ")}: ${sentence}` }], { variant });
  });
}

function scenarioItems(result: Result, fixture: FixtureRecord, scenario: string): Item[] {
  const options = EXTENTS.flatMap(({ extent, label }) => {
    const strips = stripsOf(result, fixture, scenario, extent);
    if (strips.every(({ pages }) => pages.length === 0)) return [];
    const chart = (shows: MapRecipe["shows"], shown: readonly Strip[]) => ({
      kind: "map" as const,
      recipe: { shows, fixture: fixture.name, scenario, extent },
      variants: shown.map(({ variant }) => variant),
    });
    const title = `Pages of ${EXTENT_NOUNS[extent]}: ${fixture.name}, ${scenario}`;
    const items: Item[] = [
      { ...chart("strips", strips), title, note: HOW_TO_READ },
      ...limitsOf(strips),
      { kind: "text", blocks: [countsTable(strips)], foldedAs: "Page counts" },
    ];
    const timed = timedStrips(strips);
    if (timed.length > 0) {
      const note = touchesNote(strips);
      items.push({ ...chart("touches", timed), title: "First touches", note, scope: { metric: "touched" } });
    }
    return [{ value: extent, label, items }];
  });
  const maps: Item[] = options.length > 0 ? [{ kind: "choice", key: "pages", label: "Show", options }] : [];
  return [...maps, ...reasonsOf(result, fixture.name, scenario)];
}

export function pageMapSection(result: Result): Section {
  const items = result.fixtures.flatMap((fixture): Item[] => {
    const options = fixture.scenarios
      .map(({ name }) => ({ value: name, label: name, items: scenarioItems(result, fixture, name) }))
      .filter((option) => option.items.length > 0);
    if (options.length === 0) return [];
    const scope = {
      fixture: fixture.name,
      scenario: options.map(({ value }) => value),
      variant: fixture.variants,
      metric: FAMILIES,
    };
    const heading = result.fixtures.length > 1 ? text([{ kind: "heading", text: fixture.name }], scope) : [];
    // It shares its key with the filter, so that the two cannot disagree.
    return [...heading, { kind: "choice", key: "scenario", label: "Scenario", options, scope }];
  });
  return { title: "Page map", items };
}
