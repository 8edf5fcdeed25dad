// A sweep's answer: one build for each program, across its scenarios and engines.

import type { ArtifactRecord, Failure, FixtureRecord, Result } from "../../model/result.js";
import { PREFERENCES, type Preference } from "../../model/result-sweep.js";
import { type BudgetDoubt, budgetDoubts } from "./budgets.js";
import { distinctBuilds, plainBuild, type SweptBuild } from "./builds.js";
import { choose, isLoss, leadersOf } from "./choose.js";
import { type Difference, type Place, type Scales, scalesOf } from "./scales.js";

const MOST_ALTERNATIVES = 2;

export type Differences = Record<Preference, Difference[]>;

export interface Candidate {
  /** The simplest of the modes that give this build. */
  variant: string;
  sameAs: string[];
  /** Medians. */
  figures: (Place & { value: number | null })[];
  /** One that is broken rules it out. */
  budgets: BudgetDoubt[];
  /** No command builds it, which rules it out too. */
  isRewritten: boolean;
}

export interface Alternative {
  variant: string;
  /** What it was shown to be better in. */
  goal: Preference;
  /** From the recommended build. */
  differences: Differences;
  /** Where the recommended build was not shown to beat it in what is preferred, a build that was. */
  lostTo?: { variant: string; differences: Difference[] };
}

export interface Recommendation {
  fixture: string;
  /** `name@version`, where the sweep has several packages. Each has its own recommendation. */
  package?: string;
  prefer: Preference;
  /** Null where no build is left. */
  variant: string | null;
  /** The plain build, unless it failed, and the recommended one's differences from it, unless that is the same. */
  plain: { variant: string; differences: Differences | null } | null;
  /** The builds that were neither shown to be worse in what is preferred, nor to be the same. */
  unsure: { variant: string; differences: Difference[] }[];
  /** The builds that it was shown to equal in that. */
  ties: string[];
  alternatives: Alternative[];
  /** Every distinct build that works, in the order of the sweep. */
  builds: Candidate[];
  /** The modes that take no part. */
  failed: { variant: string; kind: Failure["kind"] | "other-platform" }[];
}

export const isRuledOut = ({ budgets, isRewritten }: Candidate): boolean =>
  isRewritten || budgets.some(({ isBroken }) => isBroken);

/** Before results said so, it showed only in a bundle of ES modules, which is always rewritten. */
const isRewritten = ({ buildSetting, buildCommands }: ArtifactRecord): boolean =>
  buildSetting?.isRewritten ??
  buildCommands.some((words) => words.includes("--outfile=bundle.cjs") && words.includes("--format=esm"));

const differencesOf = ({ time, size, memory }: Scales, one: SweptBuild, other: SweptBuild): Differences => ({
  time: time.differences(one.variant, other.variant),
  size: size.differences(one.variant, other.variant),
  memory: memory.differences(one.variant, other.variant),
});

/** The winner under each other preference; and first, where scenarios disagree, the winner of each. */
function alternativesTo(best: SweptBuild, builds: readonly SweptBuild[], scales: Scales, prefer: Preference) {
  const scale = scales[prefer];
  const onlyAt = (index: number): Scales => ({
    ...scales,
    [prefer]: {
      ...scale,
      differences: (one: string, other: string) => scale.differences(one, other).slice(index, index + 1),
    },
  });
  const winners = [
    ...scale.places.map((_, index) => ({ goal: prefer, build: choose(builds, onlyAt(index), prefer) })),
    ...PREFERENCES.map((goal) => ({ goal, build: choose(builds, scales, goal) })),
  ];
  const found = new Map<SweptBuild, Alternative>();
  for (const { goal, build } of winners) {
    if (!build || build === best || found.has(build)) continue;
    const differences = differencesOf(scales, build, best);
    if (!differences[goal].some(({ verdict }) => verdict === "better")) continue;
    const lostTo = builds
      .filter((other) => other !== build && !differences[prefer].some(isLoss))
      .map(({ variant }) => ({ variant, differences: scale.differences(build.variant, variant) }))
      .find((other) => other.differences.some(isLoss));
    found.set(build, { variant: build.variant, goal, differences, ...(lostTo && { lostTo }) });
  }
  return [...found.values()].slice(0, MOST_ALTERNATIVES);
}

function recommend(result: Result, fixture: FixtureRecord, labels: readonly string[]): Recommendation {
  const prefer = result.plan.prefer ?? "time";
  const isOf = (variant: string) => (row: Pick<Failure, "fixture" | "variant">) =>
    row.fixture === fixture.name && row.variant === variant;
  const failed = labels.flatMap((variant): Recommendation["failed"] => {
    const kind = result.artifacts.find(isOf(variant))?.target
      ? "other-platform"
      : result.failures.find(isOf(variant))?.kind;
    return kind ? [{ variant, kind }] : [];
  });
  const sound = labels.filter((label) => !failed.some(({ variant }) => variant === label));
  const all = distinctBuilds(
    result,
    sound.flatMap((label) => result.artifacts.find(isOf(label)) ?? []),
  );
  const scales = scalesOf(result, fixture);
  const builds = all.map(({ variant, sameAs, artifact }) => ({
    variant,
    sameAs,
    figures: PREFERENCES.flatMap((goal) =>
      scales[goal].places.map((place) => ({ ...place, value: scales[goal].medianAt(variant, place) })),
    ),
    budgets: budgetDoubts(result, fixture.name, variant),
    isRewritten: isRewritten(artifact),
  }));
  const allowed = all.filter(({ variant }) => builds.some((one) => one.variant === variant && !isRuledOut(one)));
  const common = { fixture: fixture.name, prefer, builds, failed };
  const best = choose(allowed, scales, prefer);
  if (!best) return { ...common, variant: null, plain: null, unsure: [], ties: [], alternatives: [] };

  const plain = plainBuild(all, labels[0]);
  const rivals = leadersOf(allowed, scales[prefer])
    .filter((build) => build !== best && scales[prefer].places.length > 0)
    .map(({ variant }) => ({ variant, differences: scales[prefer].differences(variant, best.variant) }));
  const isOpen = ({ verdict }: Difference) => verdict === null || verdict === "unsure";
  const isSame = ({ verdict }: Difference) => verdict === "same";
  return {
    ...common,
    variant: best.variant,
    plain: plain
      ? { variant: plain.variant, differences: plain === best ? null : differencesOf(scales, best, plain) }
      : null,
    unsure: rivals.filter(({ differences }) => differences.some(isOpen)),
    ties: rivals.filter(({ differences }) => differences.every(isSame)).map(({ variant }) => variant),
    alternatives: alternativesTo(best, allowed, scales, prefer),
  };
}

/** Empty unless the result is of a `--sweep`. */
export function recommendationsOf(result: Result): Recommendation[] {
  if (!result.plan.sweep) return [];
  return result.fixtures
    .filter(({ kind }) => kind !== "command")
    .flatMap((fixture) => {
      const packageOf = (label: string) => {
        const own = result.artifacts.find((row) => row.fixture === fixture.name && row.variant === label)?.package;
        return own && `${own.name}@${own.version}`;
      };
      const packages = [...new Set(fixture.variants.flatMap((label) => packageOf(label) ?? []))];
      if (packages.length < 2) return recommend(result, fixture, fixture.variants);
      return packages.map((name) => {
        const labels = fixture.variants.filter((label) => packageOf(label) === name);
        return { ...recommend(result, fixture, labels), package: name };
      });
    });
}
