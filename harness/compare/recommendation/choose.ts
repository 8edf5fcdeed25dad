// The rule by which one of several builds wins.

import type { Preference } from "../../model/result-sweep.js";
import { bySimplicity, type SweptBuild } from "./builds.js";
import type { Difference, Scale, Scales } from "./scales.js";

/** What settles a tie in the preferred figure. Simplicity comes last. */
const ORDER: Record<Preference, readonly Preference[]> = {
  time: ["time", "size"],
  size: ["size", "time"],
  memory: ["memory", "time", "size"],
};

export const isLoss = ({ verdict }: Difference): boolean => verdict === "worse";

/**
 * Those that no other was shown to beat anywhere. Where scenarios disagree so that there is none, it is the build whose
 * greatest loss is least, and those that it was not shown to beat. A build without a figure cannot win on it.
 */
export function leadersOf(builds: readonly SweptBuild[], scale: Scale): SweptBuild[] {
  const figures = ({ variant }: SweptBuild) =>
    scale.places.filter((one) => scale.medianAt(variant, one) !== null).length;
  const most = Math.max(...builds.map(figures));
  const measured = builds.filter((build) => figures(build) === most);
  const losses = (build: SweptBuild, to: readonly SweptBuild[]) =>
    to.flatMap((other) => (other === build ? [] : scale.differences(build.variant, other.variant).filter(isLoss)));
  const unbeaten = measured.filter((build) => losses(build, measured).length === 0);
  if (unbeaten.length > 0) return unbeaten;
  const greatestLoss = (build: SweptBuild) => Math.max(...losses(build, measured).map(({ ratio }) => ratio ?? 1));
  const steadiest = measured.toSorted((a, b) => greatestLoss(a) - greatestLoss(b)).slice(0, 1);
  return measured.filter((build) => losses(build, steadiest).length === 0);
}

export function choose(builds: readonly SweptBuild[], scales: Scales, prefer: Preference): SweptBuild | undefined {
  const left = ORDER[prefer].reduce((leaders, goal) => leadersOf(leaders, scales[goal]), [...builds]);
  return left.sort(bySimplicity)[0];
}
