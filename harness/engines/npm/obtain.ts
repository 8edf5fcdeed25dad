import { basename, join } from "node:path";
import semver from "semver";
import { z } from "zod";
import { StepError } from "../../model/errors.js";
import type { Events } from "../../model/events.js";
import { cachedEntry, cachedFacts } from "../../store/cache/entries.js";
import { lastKnown } from "../../store/cache/last-known.js";
import type { RegistryPackage } from "./registry.js";
import { oldestFirst, pickVersion } from "./versions.js";

/** A program that is published as one file of an npm package. */
export interface NpmProgram<Facts> {
  /** What messages call it, such as "Bun". */
  label: string;
  packageName: string;
  /** Its path inside the package. */
  member: string;
  facts: z.ZodType<Facts>;
  /** Runs once for each download. What it learns is cached with the file. */
  examine(executable: string): Promise<Facts>;
}

export interface ObtainedProgram<Facts> {
  executable: string;
  version: string;
  sha256: string;
  facts: Facts;
}

/** Confirms that the registry has a version. */
type Listed = () => Promise<{ registry: RegistryPackage; version: string }>;

/** Something that is kept in the cache for each version of a package. */
interface Releases<Obtained> {
  label: string;
  packageName: string;
  cached(): Promise<string[]>;
  obtain(version: string, listed: Listed): Promise<Obtained>;
}

/** `spec` is a version, a dist-tag or a range. An exact version that is cached needs no network. */
export async function obtainRelease<Obtained>(
  releases: Releases<Obtained>,
  spec: string,
  events: Events,
): Promise<Obtained> {
  const { label, packageName } = releases;
  let registry: RegistryPackage | undefined;
  async function lookUp(wanted: string) {
    registry ??= await openRegistry(packageName);
    return { registry, version: pickVersion(label, wanted, await registry.list()) };
  }
  const obtain = (version: string) => releases.obtain(version, () => lookUp(version));
  const exact = semver.clean(spec.toLowerCase());
  if (exact) return obtain(exact);

  const lastAnswer = lastKnown("npm-version", [packageName, spec], z.string());
  let version: string;
  try {
    events.step(`Looking up ${label} ${spec}`);
    ({ version } = await lookUp(spec));
  } catch (error) {
    if (!(error instanceof StepError)) throw error;
    const cached = await releases.cached();
    const last = await lastAnswer.read();
    const known = last && cached.includes(last) ? last : semver.maxSatisfying(cached, spec);
    if (!known) throw error;
    events.notice(`Using ${label} ${known}, the last known answer for "${spec}". ${error.message}`);
    return obtain(known);
  }
  const obtained = await obtain(version);
  await lastAnswer.write(version);
  return obtained;
}

export function obtainFromNpm<Facts>(
  program: NpmProgram<Facts>,
  spec: string,
  events: Events,
): Promise<ObtainedProgram<Facts>> {
  const cached = () => cachedVersions(program.packageName);
  const obtain = (version: string, listed: Listed) => obtainVersion(program, version, events, listed);
  return obtainRelease({ ...program, cached, obtain }, spec, events);
}

/** Every version in the registry, oldest first. Offline, the last known list. */
export async function listVersions(packageName: string, events: Events): Promise<string[]> {
  const lastList = lastKnown("npm-versions", packageName, z.array(z.string()));
  try {
    events.step(`Listing the versions of ${packageName}`);
    const versions = oldestFirst((await (await openRegistry(packageName)).list()).versions);
    await lastList.write(versions);
    return versions;
  } catch (error) {
    const known = await lastList.read();
    if (!known || !(error instanceof StepError)) throw error;
    events.notice(`Using the last known list of versions. ${error.message}`);
    return known;
  }
}

/** Oldest first. */
export async function cachedVersions(packageName: string): Promise<string[]> {
  const entries = await cachedFacts("engines", z.object({ packageName: z.literal(packageName), version: z.string() }));
  return oldestFirst([...new Set(entries.map(({ version }) => version))]);
}

async function openRegistry(packageName: string): Promise<RegistryPackage> {
  const { RegistryPackage } = await import("./registry.js");
  return RegistryPackage.open(packageName);
}

async function obtainVersion<Facts>(
  program: NpmProgram<Facts>,
  version: string,
  events: Events,
  lookUp: Listed,
): Promise<ObtainedProgram<Facts>> {
  const { label, packageName, member } = program;
  const fileName = basename(member);
  const { folder, facts, files } = await cachedEntry({
    kind: "engines",
    name: `${label.toLowerCase()}@${version}`,
    key: { packageName, version, member },
    facts: z.object({ packageName: z.string(), version: z.string(), examined: program.facts }),
    events,
    async fill(empty) {
      events.step(`Downloading ${label} ${version}`);
      const { registry, version: listed } = await lookUp();
      await registry.download(listed, member, join(empty, fileName), events);
      return { packageName, version, examined: await program.examine(join(empty, fileName)) };
    },
  });
  const file = files.find(({ path }) => path === fileName);
  if (!file) throw new Error(`The cache entry ${folder} lists no ${fileName}. Run \`bench clean\`, and try again.`);
  return { executable: join(folder, fileName), version, sha256: file.sha256, facts: facts.examined };
}
