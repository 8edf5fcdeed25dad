// What deferring the program's own imports saves. Places in other packages stay, since its author cannot change them.

import type { Host } from "../../host/host.js";
import type { ProbeContext } from "../../measure/probe.js";
import { Unmeasurable } from "../../model/errors.js";
import type { Deferral, Profile, Saving } from "../../model/profile.js";
import { NOTES } from "./notes.js";
import type { Original } from "./original.js";
import { type LoadedPackage, ownPlaces, type Place, reachedWithout } from "./packages.js";
import { measureSavings } from "./rounds.js";
import { readReports } from "./stand-in.js";
import type { Trial } from "./trial.js";

/** Each one more takes a run in every round. */
const MOST_TIMED = 8;
/** Of the time budget. The rest is for the largest deferral again, and for all together. */
const SHARE_OF_SINGLES = 0.5;

export interface DeferralJob {
  original: Original;
  trial: Trial;
  profile: Profile;
  packages: readonly LoadedPackage[];
  replaceable: readonly LoadedPackage[];
  secondsAllowed: number;
}

const showsSaving = (measured: Saving | Unmeasurable | undefined): measured is Saving =>
  measured !== undefined && !(measured instanceof Unmeasurable) && measured.low > 0;

/** By the profile's time in the packages that would no longer be loaded. It only chooses which to time. */
function mostPromisingFirst(direct: readonly LoadedPackage[], { packages, profile }: DeferralJob): LoadedPackage[] {
  const rows = new Map(profile.packages.map((row) => [row.name, row]));
  const loaded = [...reachedWithout(packages)];
  const scored = direct.map((one) => {
    const staying = reachedWithout(packages, one);
    const leaving = loaded.filter((other) => !staying.has(other));
    const time = leaving.reduce((sum, { name }) => sum + (rows.get(name)?.time ?? 0), 0);
    return { one, time, total: rows.get(one.name)?.total ?? 0 };
  });
  return scored.sort((a, b) => b.time - a.time || b.total - a.total).map(({ one }) => one);
}

interface Candidate {
  one: LoadedPackage;
  /** Those that the scenario reaches. The others are deferred already. */
  places: Place[];
  isCalled: boolean;
  /** Nothing of it is spared, since something else loads it. */
  staysLoaded: boolean;
}

/** One observed run whose stand-ins report. Undefined if the output changes. */
async function candidateOf(one: LoadedPackage, job: DeferralJob, host: Host): Promise<Candidate | undefined> {
  const { trial, original } = job;
  const places = ownPlaces(one);
  if (await trial.replace(places.map((place, reportAs) => ({ ...place, reportAs })))) return undefined;
  const outcome = await trial.run(host.observe);
  const { reached, isCalled, rest } = readReports(outcome.stderr);
  if (!original.isSame({ ...outcome, stderr: rest })) return undefined;
  const read = new Set(outcome.read);
  const staysLoaded = one.files.every((path) => read.has(trial.pathOf(path)));
  // A program can silence the reports, and then any place may be one that it reaches.
  const isSilenced = reached.size === 0 && !original.rebuild;
  return { one, places: places.filter((_place, index) => isSilenced || reached.has(index)), isCalled, staysLoaded };
}

const byPlace = (a: Place, b: Place): number => a.file.localeCompare(b.file, "en") || a.line - b.line;

function deferralOf(one: LoadedPackage, places: readonly Place[], isCalled: boolean, saving: Saving): Deferral {
  const lines = new Map(places.toSorted(byPlace).map(({ file, line }) => [`${file}:${line}`, { file, line }]));
  const alsoImportedAt = one.places
    .toSorted(byPlace)
    .flatMap(({ importer, file, line }) => (importer ? { package: importer.name, file, line } : []));
  return { package: one.name, imports: [...lines.values()], ...saving, neededBy: [], alsoImportedAt, isCalled };
}

export async function measureDeferrals(
  job: DeferralJob,
  context: ProbeContext,
): Promise<Pick<Profile, "deferrals" | "together" | "allUnneeded" | "notes">> {
  const { original, secondsAllowed } = job;
  const direct = mostPromisingFirst(
    job.replaceable.filter((one) => ownPlaces(one).length > 0),
    job,
  );
  const notes: string[] = [];
  const candidates: Candidate[] = [];
  const [unreached, stillLoaded, leftOut]: [LoadedPackage[], LoadedPackage[], LoadedPackage[]] = [[], [], []];
  for (const one of direct) {
    if (candidates.length === MOST_TIMED) {
      leftOut.push(one);
      continue;
    }
    const candidate = await candidateOf(one, job, context.host);
    if (!candidate)
      notes.push(NOTES.notTimed(one.name, "the output changes when only the program's own imports of it are replaced"));
    else if (candidate.places.length === 0) unreached.push(one);
    else if (candidate.staysLoaded) stillLoaded.push(one);
    else candidates.push(candidate);
  }
  const singles = await measureSavings(
    original,
    candidates.map(({ places }) => places),
    secondsAllowed * SHARE_OF_SINGLES,
    context,
  );
  const offered: { places: Place[]; deferral: Deferral }[] = [];
  const withoutSaving: LoadedPackage[] = [];
  for (const [index, { one, places, isCalled }] of candidates.entries()) {
    const single = singles[index];
    if (showsSaving(single)) offered.push({ places, deferral: deferralOf(one, places, isCalled, single) });
    else if (single instanceof Unmeasurable) notes.push(NOTES.notTimed(one.name, single.reason));
    else withoutSaving.push(one);
  }
  // The largest of several noisy figures is too large on average, and it is the one that users act on.
  const largest =
    candidates.length > 1 ? offered.toSorted((a, b) => b.deferral.saving - a.deferral.saving).slice(0, 1) : [];

  const all = direct.filter((one) => !unreached.includes(one));
  const ofOffered = offered.length > 1 ? [offered.flatMap(({ places }) => places)] : [];
  const ofAll = all.length > Math.max(1, offered.length) ? [all.flatMap(ownPlaces)] : [];
  const groups = await measureSavings(
    original,
    [...ofOffered, ...ofAll, ...largest.map(({ places }) => places)],
    secondsAllowed * (1 - SHARE_OF_SINGLES),
    context,
  );
  for (const { deferral } of largest) {
    const fresh = groups.pop();
    if (!(fresh instanceof Unmeasurable)) Object.assign(deferral, fresh);
  }
  const deferrals = offered.map(({ deferral }) => deferral).sort((a, b) => b.saving - a.saving);
  const [only] = deferrals.map(({ saving, low, high, from }) => ({ saving, low, high, from }));
  const together = ofOffered.length > 0 ? groups[0] : only;
  if (together instanceof Unmeasurable) notes.push(NOTES.notTimed("the deferrals together", together.reason));
  const whole = groups[ofOffered.length];
  const allUnneeded = showsSaving(whole) ? { ...whole, packages: all.map(({ name }) => name) } : undefined;
  return {
    deferrals,
    together: together instanceof Unmeasurable ? null : (together ?? null),
    allUnneeded,
    notes: [
      ...NOTES.noSaving(withoutSaving),
      ...NOTES.stillLoaded(stillLoaded),
      ...NOTES.leftOut(leftOut, MOST_TIMED),
      ...notes,
    ],
  };
}
