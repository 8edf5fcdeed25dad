// The distinct builds of a sweep: modes that give the same bytes and run the same way are one.

import escapeRegExp from "escape-string-regexp";
import type { ArtifactRecord, Result } from "../../model/result.js";

export interface SweptBuild {
  /** The label of its simplest mode, whose figures stand for it. */
  variant: string;
  /** The other modes that gave it. */
  sameAs: string[];
  artifact: ArtifactRecord;
  /** Its label without the options. The modes of one `--variant` share it. */
  stem: string;
  options: string[];
}

/** These change how an artifact runs, and none of its bytes. */
const RUN_OPTIONS = ["no-borrowed-bytecode"];

function readLabel({ plan }: Result, { variant, engine }: ArtifactRecord): Pick<SweptBuild, "stem" | "options"> {
  const label = variant.replace(/ #\d+$/, "");
  // Options follow the engine, or else a name that the config or --name gave.
  const afterEngine = new RegExp(`(?<=(?:^|\\s)${escapeRegExp(engine ?? "")}):(\\S*)`, "i");
  const found = plan.names.includes(label) ? null : (afterEngine.exec(label) ?? /:([a-z][a-z\d=,-]*)$/.exec(label));
  if (!found) return { stem: label, options: [] };
  const stem = label.slice(0, found.index) + label.slice(found.index + found[0].length);
  return { stem, options: (found[1] ?? "").toLowerCase().split(",") };
}

/** Fewer steps to build it, then fewer options. Sorting is stable, so the sweep's own order settles the rest. */
export const bySimplicity = (one: SweptBuild, other: SweptBuild): number =>
  one.artifact.buildCommands.length - other.artifact.buildCommands.length || one.options.length - other.options.length;

/** In the order of the sweep. */
export function distinctBuilds(result: Result, artifacts: readonly ArtifactRecord[]): SweptBuild[] {
  const alike = new Map<string, SweptBuild[]>();
  for (const artifact of artifacts) {
    const { stem, options } = readLabel(result, artifact);
    const key = JSON.stringify([artifact.sha256, stem, RUN_OPTIONS.filter((name) => options.includes(name))]);
    alike.set(key, [...(alike.get(key) ?? []), { variant: artifact.variant, sameAs: [], artifact, stem, options }]);
  }
  return [...alike.values()].flatMap((modes) => {
    const [simplest, ...others] = modes.sort(bySimplicity);
    return simplest ? { ...simplest, sameAs: others.map(({ variant }) => variant) } : [];
  });
}

/** What the first engine gives when nothing is asked of it. For Bun that is not its first mode, which has bytecode. */
export function plainBuild(builds: readonly SweptBuild[], first: string | undefined): SweptBuild | undefined {
  const isWithoutBytecode = (label: string) =>
    label.replace(/[:,]no-bytecode(?=\s|$)/, "") === first && label !== first;
  const having = (isIt: (label: string) => boolean) =>
    builds.find(({ variant, sameAs }) => [variant, ...sameAs].some(isIt));
  return having(isWithoutBytecode) ?? having((label) => label === first);
}
