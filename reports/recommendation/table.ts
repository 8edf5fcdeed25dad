// Every distinct build of a swept program, and where it stands.

import type { Candidate, Recommendation } from "../../harness/compare/recommendation/index.js";
import type { Place } from "../../harness/compare/recommendation/scales.js";
import { metricOf } from "../../harness/model/metrics.js";
import type { Result } from "../../harness/model/result.js";
import type { Column, Table, TableCell } from "../blocks.js";
import { formatValue } from "../units.js";
import { FAILURES, whyRuledOut } from "./caveats.js";

const TITLES: Record<string, string> = {
  "wall.warm": "Start-up",
  "storage.wall": "From storage",
  "size.compressed": "Download",
  "rss.peak": "Memory",
};
const BEST_FOR = { time: "start-up", size: "size", memory: "memory" };
const NOTE =
  "Figures are medians. Start-up is wall.warm, the download is size.compressed with the engine included, and memory is " +
  "rss.peak. Modes that give the same bytes share a row.";

/** In a few words. Undefined for a build that is only one of the rest. */
export function roleOf({ variant: best, alternatives, prefer }: Recommendation, variant: string): string | undefined {
  if (variant === best) return "recommended";
  const goal = alternatives.find((one) => one.variant === variant)?.goal;
  return goal && (goal === prefer ? "better in some scenarios" : `better for ${BEST_FOR[goal]}`);
}

function standingOf(result: Result, recommendation: Recommendation, build: Candidate): TableCell {
  const { variant } = build;
  const reason = whyRuledOut(result, build);
  if (reason) return { text: `ruled out: ${reason}`, tone: "bad" };
  const { plain, ties, unsure } = recommendation;
  const words = [
    roleOf(recommendation, variant),
    variant === plain?.variant && "plain",
    ties.includes(variant) && "a tie",
    unsure.some((one) => one.variant === variant) && "too close to call",
  ];
  return { text: words.filter(Boolean).join("; "), tone: variant === recommendation.variant ? "good" : undefined };
}

/** The recommended build comes first, then the alternatives. */
export function buildsTable(result: Result, recommendation: Recommendation, title: string): Table {
  const { builds, failed, variant: best, alternatives } = recommendation;
  const places: Place[] = builds[0]?.figures ?? [];
  const hasSeveral = new Set(places.flatMap(({ scenario }) => scenario ?? [])).size > 1;
  const columns = places.map(
    ({ metric, scenario }): Column => ({
      title: `${TITLES[metric]}${hasSeveral && scenario !== null ? `, ${scenario}` : ""}`,
      align: "right",
    }),
  );
  const leading = [best, ...alternatives.map(({ variant }) => variant)];
  const rank = ({ variant }: Candidate) => (leading.includes(variant) ? leading.indexOf(variant) : leading.length);
  const rows = builds
    .toSorted((a, b) => rank(a) - rank(b))
    .map((build): TableCell[] => [
      { text: build.variant, scope: { variant: [build.variant, ...build.sameAs] } },
      standingOf(result, recommendation, build),
      ...build.figures.map(({ metric, value }) => ({
        text: value === null ? "n/a" : formatValue(value, metricOf(result, metric)?.unit ?? "count"),
      })),
      { text: build.sameAs.join(", "), tone: "muted" },
    ]);
  const lost = failed.map(({ variant, kind }): TableCell[] => [
    { text: variant, scope: { variant } },
    { text: `ruled out: ${FAILURES[kind]}`, tone: "bad" },
    ...columns.map(() => ({ text: "n/a" })),
    { text: "" },
  ]);
  const left = (name: string): Column => ({ title: name, align: "left" });
  return {
    kind: "table",
    title,
    columns: [left("Build"), left("Standing"), ...columns, left("The same bytes as")],
    groups: [{ rows: [...rows, ...lost] }],
    notes: [`${NOTE} A tie or a close call is one with the recommended build, in ${BEST_FOR[recommendation.prefer]}.`],
  };
}
