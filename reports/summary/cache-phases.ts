// Which phase of loading modules an engine's cache saves.
import { hasMoved } from "../../harness/compare/verdict.js";
import { PHASES } from "../../harness/model/metrics.js";
import type { FixtureView, MetricRow } from "../comparison/fixture-view.js";
import type { Passage } from "./answer.js";
import { findingsOf } from "./findings.js";
import {
  bothValues,
  type Change,
  gainsAndCosts,
  isWorse,
  metricSentence,
  placeOf,
  scenarioCount,
} from "./sentences.js";
import { distinct, shortened } from "./words.js";

/** The options that switch a cache, and whether they switch it on. */
const CACHE_OPTIONS = new Map([
  ["compile-cache", true],
  ["no-code-cache", false],
  ["no-bytecode", false],
]);

export interface CachePair {
  cached: string;
  uncached: string;
}

function withoutOption(label: string, option: string): string | undefined {
  const colon = label.lastIndexOf(":");
  const options = label.slice(colon + 1).split(",");
  if (colon < 0 || !options.includes(option)) return undefined;
  const others = options.filter((one) => one !== option).join(",");
  return label.slice(0, colon) + (others && `:${others}`);
}

const phaseRows = ({ rows }: FixtureView): MetricRow[] =>
  PHASES.flatMap((phase) => rows.filter(({ metric }) => metric === `phase.${phase}`));

const valuesOf = (row: MetricRow, { cached, uncached }: CachePair) =>
  [uncached, cached].flatMap((label) => row.measurements.get(label)?.value ?? []);

/** Variants that differ in nothing but the cache, and whose phases were timed. */
export function cachePairs(view: FixtureView): CachePair[] {
  const pairs = view.variants.flatMap(({ label }) =>
    [...CACHE_OPTIONS].flatMap(([option, isOn]) => {
      const other = withoutOption(label, option);
      if (other === undefined) return [];
      return isOn ? { cached: label, uncached: other } : { cached: other, uncached: label };
    }),
  );
  return pairs.filter((pair) => phaseRows(view).some((row) => valuesOf(row, pair).length === 2));
}

const PHASE_WORDS = new Map([
  ["phase.compile", "compiling modules"],
  ["phase.link", "linking modules"],
  ["phase.evaluate", "running modules"],
]);

/** Where no verdict shows a saving, the medians say where one seems to lie, and `doubt` why it is not shown. */
function medianSentences(rows: readonly MetricRow[], pair: CachePair, doubt: string): string {
  const timed = rows.flatMap((row) => {
    const [before, after] = valuesOf(row, pair);
    return before === undefined || after === undefined ? [] : { ...row, before, after };
  });
  const methodsOf = ({ measurements }: MetricRow) =>
    distinct([pair.cached, pair.uncached].map((label) => measurements.get(label)?.method));
  if (timed.some((row) => methodsOf(row).length > 1)) {
    return "cannot be judged, since the phases are timed in different ways with it and without it.";
  }
  const ranked = timed.toSorted((a, b) => a.after - a.before - (b.after - b.before));
  const phrase = (row: (typeof timed)[number]) =>
    `${PHASE_WORDS.get(row.metric)}${placeOf([row], scenarioCount(rows))} (${bothValues(row)})`;
  const [least, most] = [ranked[0], ranked.at(-1)];
  const saves = least && least.after < least.before ? `save most in ${phrase(least)}` : "save nothing";
  const costs = most && most.after > most.before ? `, and to cost most in ${phrase(most)}` : "";
  return `seems to ${saves}${costs}. ${doubt}`;
}

export function cachePassage(view: FixtureView, pair: CachePair): Passage {
  const rows = phaseRows(view);
  const changes = rows
    .flatMap(findingsOf)
    .filter(({ comparison }) => comparison.variant === pair.cached && comparison.reference === pair.uncached)
    .map(({ row, comparison, before, after }): Change => ({ ...row, before, after, judgement: comparison }));
  const doubt =
    changes.length > 0
      ? "These runs are too few or too noisy to be sure."
      : `These medians have no verdict; for one, put ${shortened(pair.uncached)} first.`;
  const isShown =
    changes.some(({ judgement }) => hasMoved(judgement)) ||
    (changes.length > 0 && changes.every(({ judgement }) => judgement.verdict === "same"));
  const predicate = isShown ? gainsAndCosts(changes, scenarioCount(rows)) : medianSentences(rows, pair, doubt);
  // Bun's phases are timed with another cache than the one that its label suggests.
  const caveat = withoutOption(pair.uncached, "no-bytecode") ? " This is the cache of node:vm, not --bytecode." : "";
  return {
    lead: `On ${shortened(view.fixture.name)}, the cache of ${shortened(pair.cached)} ${predicate}${caveat}`,
    items: distinct(changes.map(({ metric }) => metric)).map((metric) => metricSentence(metric, changes)),
    scope: { variant: [pair.cached, pair.uncached] },
    hasLoss: changes.some(isWorse),
  };
}
