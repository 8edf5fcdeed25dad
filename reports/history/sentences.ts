import type { History } from "../../harness/model/history.js";
import { type Item, text } from "../html/content.js";
import { listOf } from "../list.js";
import { formatShare } from "../units.js";
import { counted, enginesAround, placeOf, type SeriesStep, stepsNewestFirst } from "./blocks.js";
import { HEADLINE_METRICS } from "./headlines.js";
import { runLabel } from "./run-labels.js";
import { sizeSentences } from "./sizes.js";

const MOST_SENTENCES = 5;
const MOST_NAMED = 3;
const MOST_SIZES = 4;

const sizeOf = ({ step }: SeriesStep): number => Math.abs(step.change ?? Number.MAX_VALUE);

/** The largest step of each headline metric comes first. By amount alone, small parts would push out the whole. */
function mostTelling(steps: readonly SeriesStep[]): SeriesStep[] {
  const largestFirst = steps.toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const headlines = HEADLINE_METRICS.flatMap((name) => largestFirst.find(({ series }) => series.metric === name) ?? []);
  return [...new Set([...headlines, ...largestFirst])];
}

function phraseOf({ series, step }: SeriesStep): string {
  const { metric, basis } = series;
  const change = step.change === null ? "from zero" : formatShare(step.change);
  return `${metric} ${change}${basis === "ratio" ? " in its ratio to the reference" : ""} (${placeOf(series)})`;
}

function sentenceOf(history: History, steps: readonly SeriesStep[]): Item[] {
  const named = mostTelling(steps).slice(0, MOST_NAMED);
  if (!named[0]) return [];
  const { series, step } = named[0];
  const tally = (["worse", "better", null] as const).flatMap((verdict) => {
    const count = steps.filter((one) => one.step.verdict === verdict).length;
    return count > 0 ? `${verdict ? `got ${verdict}` : "changed"} in ${counted(count, "figure")}` : [];
  });
  const engines = enginesAround(step);
  const sentence = [
    `Between ${runLabel(history, step.before.run)} and ${runLabel(history, step.after.run)}, `,
    `${series.variant}${engines && ` (engine ${engines})`} ${listOf(tally)}`,
    `${steps.length > MOST_NAMED ? ". Among them" : ""}: ${named.map(phraseOf).join("; ")}.`,
  ].join("");
  const names = (key: "fixture" | "scenario" | "metric") => [...new Set(steps.flatMap((one) => one.series[key] ?? []))];
  const scenario = steps.some((one) => one.series.scenario === null) ? null : names("scenario");
  const scope = { variant: series.variant, fixture: names("fixture"), scenario, metric: names("metric") };
  return text([{ kind: "paragraph", text: sentence }], scope);
}

/** A sentence for each of the latest moments at which a variant stepped. */
export function stepSentences(history: History): Item[] {
  const moments = new Map<string, SeriesStep[]>();
  for (const one of stepsNewestFirst(history)) {
    const key = JSON.stringify([one.series.variant, one.step.before.run, one.step.after.run]);
    moments.get(key)?.push(one) ?? moments.set(key, [one]);
  }
  return [...moments.values()].slice(0, MOST_SENTENCES).flatMap((steps) => sentenceOf(history, steps));
}

export function sizeItems(history: History): Item[] {
  const sizes = sizeSentences(history);
  const rest = sizes.slice(MOST_SIZES).map((size) => size.text);
  const foldedAs = counted(rest.length, "other size");
  return [
    ...sizes.slice(0, MOST_SIZES).flatMap((size) => text([{ kind: "paragraph", text: size.text }], size.scope)),
    ...(rest.length > 0 ? [{ kind: "text", foldedAs, blocks: [{ kind: "list", items: rest }] } satisfies Item] : []),
  ];
}
