import { isNonGlibcLinuxSync } from "detect-libc";
import semver from "semver";
import { bunPackageFor, bunPlatformOf } from "../../model/bun-package.js";
import { UsageError } from "../../model/errors.js";
import type { Events } from "../../model/events.js";
import { cachedVersions, listVersions } from "../npm/obtain.js";

/** A machine by the name that the option `target` gives it, such as `linux-arm64-musl`. */
export function platformName(
  platform: string = process.platform,
  arch: string = process.arch,
  musl: boolean = isNonGlibcLinuxSync(),
): string {
  const name = bunPlatformOf(platform, arch, musl);
  if (name) return name;
  throw new UsageError(`No Bun package is known for ${platform} on ${arch}. Name a local build: bun@./path/to/bun.`);
}

export const bunPackage = (platform: string = platformName()) => bunPackageFor(platform);

/** A canary is named after the release before it, so semver puts 1.4.0-canary.20260827.1 on the wrong side of 1.4.0. */
export function inOrderOfMaking(versions: readonly string[]): string[] {
  return versions
    .map((text) => ({ text, version: new semver.SemVer(text) }))
    .sort(
      ({ version: a }, { version: b }) =>
        a.compareMain(b) || Math.sign(a.prerelease.length) - Math.sign(b.prerelease.length) || a.comparePre(b),
    )
    .map(({ text }) => text);
}

/** Every release and canary in the registry, in the order of their making. */
export async function listBunReleases(events: Events): Promise<string[]> {
  return inOrderOfMaking(await listVersions(bunPackage().packageName, events));
}

/** The versions that work offline, oldest first. */
export async function cachedBunVersions(): Promise<string[]> {
  return cachedVersions(bunPackage().packageName);
}
