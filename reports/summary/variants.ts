// A passage for each variant of a program: its gains and costs against its reference, or else its figures.
import { makingOf } from "../../harness/compare/comparable.js";
import { partsOf } from "../../harness/model/parts.js";
import type { ArtifactRecord, Result } from "../../harness/model/result.js";
import type { FixtureView, MetricRow } from "../comparison/fixture-view.js";
import { type LoadedView, loadedViews } from "../comparison/loaded.js";
import { listOf } from "../list.js";
import { formatValue } from "../units.js";
import type { Passage } from "./answer.js";
import { type Finding, findingsOf, leadingMetrics, shownRows } from "./findings.js";
import { loadedReason, packageReasons, partReasons, waitReason } from "./reasons.js";
import {
  bothValues,
  type Change,
  gainsAndCosts,
  isWorse,
  metricSentence,
  otherLosses,
  placeOf,
  scenarioCount,
} from "./sentences.js";
import { capitalised, distinct, groupedBy, shortened, wordsFor } from "./words.js";

export interface VariantPassage extends Passage {
  isCompiledAhead?: boolean;
  leadsWithLoss?: boolean;
}

interface Subject {
  result: Result;
  view: FixtureView;
  label: string;
  loaded: readonly LoadedView[];
}

const SCENARIOS_LISTED = 4;

const changeOf = ({ row: { metric, scenario, unit }, comparison, before, after }: Finding): Change => ({
  ...{ metric, scenario, unit, before, after },
  judgement: comparison,
});

const artifactOf = ({ result, view }: Subject, label: string) => makingOf(result, view.fixture.name, label).artifact;

const isNamedByLabels = ({ fixture }: FixtureView): boolean => fixture.kind === "command" || fixture.kind === "package";

const hasMachineCode = (artifact?: ArtifactRecord): boolean =>
  artifact?.regions.some(({ name, bytes }) => bytes > 0 && partsOf(name).includes("machine-code")) ?? false;

const isUnbuilt = (artifact?: ArtifactRecord): boolean => !!artifact?.engine && artifact.buildCommands.length === 0;

/** A program that runs on an installed engine is no one file, and its `size.total` is mostly that engine. */
function metricsTold(subject: Subject, rows: readonly { metric: string }[], labels: readonly string[]): string[] {
  const leading = leadingMetrics(rows);
  const hasLoaded = rows.some(({ metric }) => metric === "loaded.bytes");
  if (!hasLoaded || !labels.every((label) => isUnbuilt(artifactOf(subject, label)))) return leading;
  return distinct(leading.map((metric) => (metric === "size.total" ? "loaded.bytes" : metric)));
}

/** Of the scenario in which most was loaded, or changed. */
function loadedItems({ view, label, loaded }: Subject, reference?: string): string[] {
  const weightOf = ({ files }: LoadedView) => files.reduce((sum, { change }) => sum + Math.abs(change), 0);
  const own = loaded.filter((one) => one.variant === label && one.reference === reference);
  const [most] = own.sort((a, b) => weightOf(b) - weightOf(a));
  if (!most) return [];
  const rows = most.scenarios.map((scenario) => ({ scenario }));
  return loadedReason(most, reference !== undefined, placeOf(rows, scenarioCount(view.rows)));
}

function reasonsFor(
  metric: string,
  subject: Subject,
  amountOf: (metric: string) => number | undefined,
  reference?: string,
): string[] {
  const { result, view, label } = subject;
  if (metric === "storage.wall") {
    return waitReason(
      (result.storage ?? []).filter((row) => row.fixture === view.fixture.name && row.variant === label),
    );
  }
  if (metric !== "size.total" && metric !== "size.installed") return [];
  const before = reference === undefined ? undefined : artifactOf(subject, reference);
  if (reference !== undefined && (!before || !amountOf(metric))) return [];
  return [
    ...(metric === "size.total" ? partReasons(amountOf, before !== undefined) : []),
    ...packageReasons(metric, artifactOf(subject, label), before),
  ];
}

/** The figures of a variant that is compared with nothing. */
function costsPassage(subject: Subject, name: string): Passage {
  const { view, label } = subject;
  const valueIn = (row?: MetricRow) => row?.measurements.get(label)?.value ?? undefined;
  const rows = shownRows(view).filter((row) => valueIn(row) !== undefined);
  const scope = { variant: label };
  if (rows.length === 0) return { lead: `There are no figures for ${name}.`, items: [], scope };
  const shown = (row: MetricRow) => formatValue(valueIn(row) ?? 0, row.unit);
  const byMetric = groupedBy(rows, ({ metric }) => metric);
  const told = metricsTold(subject, rows, [label]);
  const spanOf = (metric: string) => {
    const ranked = (byMetric.get(metric) ?? []).toSorted((a, b) => (valueIn(a) ?? 0) - (valueIn(b) ?? 0));
    return distinct([...ranked.slice(0, 1), ...ranked.slice(-1)].map(shown)).join(" to ");
  };
  const items = distinct([...told, "wall.cold"]).flatMap((metric) => {
    const own = byMetric.get(metric) ?? [];
    const reasons = reasonsFor(metric, subject, (part) => valueIn(byMetric.get(part)?.[0]));
    if (own.length === 0 || (own.length === 1 && told.includes(metric) && reasons.length === 0)) return [];
    const values =
      own.length > SCENARIOS_LISTED
        ? `${spanOf(metric)} over ${own.length} scenarios`
        : listOf(own.map((row) => shown(row) + placeOf([row], scenarioCount(rows))));
    return [`${capitalised(wordsFor(metric))} is ${values}.`, ...reasons].join(" ");
  });
  const lead = `For ${name}, ${listOf(told.map((metric) => `${wordsFor(metric)} is ${spanOf(metric)}`))}.`;
  return { lead, items: [...loadedItems(subject), ...items], scope };
}

function comparedPassage(subject: Subject, changes: readonly Change[], reference: string): VariantPassage {
  const { result, view, label } = subject;
  const isCompiledAhead = hasMachineCode(artifactOf(subject, label)) && !hasMachineCode(artifactOf(subject, reference));
  const main = metricsTold(subject, changes, [label, reference]);
  const cold = changes.filter(({ metric }) => metric === "wall.cold");
  const told = distinct([...main, ...cold.map(({ metric }) => metric)]);
  const leading = (cold.some(isWorse) ? told : main).flatMap((metric) =>
    changes.filter((one) => one.metric === metric),
  );
  // A build is timed once and so has no verdict, but its time is the first cost of compiling ahead.
  const builds = changes.filter(({ metric, before, after }) => metric === "build.wall" && after > before);
  const buildCosts = isCompiledAhead ? builds.map((one) => `build time ${bothValues(one)} (timed once)`) : [];
  const amountOf = (metric: string) => {
    const change = changes.find((one) => one.metric === metric);
    return change && change.after - change.before;
  };
  // An executable loads itself, engine and all, and a script's engine does not count as loaded.
  const isAlike = isUnbuilt(artifactOf(subject, label)) === isUnbuilt(artifactOf(subject, reference));
  const loaded = isAlike ? loadedItems(subject, reference) : [];
  // With one scenario, the sentence on what was loaded gives the same change, and its causes too.
  const isRepeated = (metric: string) => metric === "loaded.bytes" && loaded.length > 0 && scenarioCount(changes) < 2;
  const items = told
    .filter((metric) => !isRepeated(metric))
    .map((metric) => [metricSentence(metric, changes), ...reasonsFor(metric, subject, amountOf, reference)].join(" "));
  const explained = [
    ...(amountOf("size.total") === undefined ? [] : ["size.total"]),
    ...(loaded.length > 0 ? ["loaded.bytes"] : []),
  ];
  const name = isCompiledAhead ? `compiling ahead of time (${shortened(label)})` : shortened(label);
  const where = result.fixtures.length === 1 && isNamedByLabels(view) ? "" : ` on ${shortened(view.fixture.name)}`;
  return {
    lead: `Against ${shortened(reference)}${where}, ${name} ${gainsAndCosts(leading, scenarioCount(changes), buildCosts)}`,
    items: [
      ...items.slice(0, 1),
      ...loaded,
      ...items.slice(1),
      ...otherLosses(changes.filter(isWorse), [...told, ...explained]),
    ],
    scope: { variant: [label, reference] },
    hasLoss: changes.some(isWorse),
    leadsWithLoss: leading.some(isWorse),
    isCompiledAhead,
  };
}

export function variantPassages(result: Result, view: FixtureView): VariantPassage[] {
  const all = shownRows(view).flatMap(findingsOf);
  const byVariant = groupedBy(all, ({ comparison }) => comparison.variant);
  const references = new Set(all.map(({ comparison }) => comparison.reference));
  const loaded = loadedViews(result, view.fixture.name, false);
  return view.variants.flatMap(({ label }) => {
    const subject = { result, view, label, loaded };
    const findings = byVariant.get(label) ?? [];
    const reference = findings[0]?.comparison.reference;
    if (reference !== undefined) return comparedPassage(subject, findings.map(changeOf), reference);
    if (references.has(label)) return [];
    return costsPassage(
      subject,
      `${isNamedByLabels(view) ? "" : `${shortened(view.fixture.name)} on `}${shortened(label)}`,
    );
  });
}
