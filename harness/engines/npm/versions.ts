import semver from "semver";
import { UsageError, unknownName } from "../../model/errors.js";
import type { Listing } from "./registry.js";

const REMEDY = "Give a version, a range, a dist-tag or a path such as ./build.";

export function oldestFirst(versions: readonly string[]): string[] {
  return semver.sort(versions.filter((version) => semver.valid(version)));
}

/** The version that an exact version, dist-tag or range names. A range gives its highest release. */
export function pickVersion(label: string, spec: string, { versions, tags }: Listing): string {
  const tag = [spec, spec.toLowerCase()].find((name) => Object.hasOwn(tags, name));
  const version = semver.maxSatisfying(versions, (tag && tags[tag]) ?? spec);
  if (version) return version;
  // Newest first, since that order breaks ties. Prereleases are so many that they are offered only when one was meant.
  const offered = oldestFirst(versions)
    .filter((candidate) => spec.includes("-") || !semver.prerelease(candidate))
    .reverse();
  const least = semver.validRange(spec) && semver.minVersion(spec);
  if (least && offered.length > 0) {
    // Versions are near by their order. By spelling, 0.9.7 would be nearest to 99.
    const before = offered.find((candidate) => semver.lt(candidate, least));
    const after = offered.findLast((candidate) => semver.gte(candidate, least));
    const nearest = [before, after].filter(Boolean).join(", ");
    throw new UsageError(`There is no ${label} version ${JSON.stringify(spec)}. Nearest: ${nearest}. ${REMEDY}`);
  }
  const names = /\d/.test(spec) ? offered : [...Object.keys(tags), ...offered];
  throw unknownName(`${label} version`, spec, names, REMEDY);
}
