import { mkdir, stat, statfs } from "node:fs/promises";
import prettyBytes from "pretty-bytes";
import type { Footprint } from "../../generators/fixture.js";
import { UsageError } from "../model/errors.js";
import type { Events } from "../model/events.js";
import type { Benchmark } from "../plan/benchmarks.js";
import { explainDiskError } from "../store/cache/disk-errors.js";
import { cacheRoot } from "../store/cache/location.js";
import { countEntries } from "../store/cache/names.js";
import { artifactName } from "./cached-build.js";

/** A user's program is not known until it has been scanned. */
const UNKNOWN_FOOTPRINT: Footprint = { sourceBytes: 1e6 };

/** Rough, and on the high side. */
export interface Forecast {
  downloads: string[];
  builds: string[];
  cacheBytes: number;
  workBytes: number;
}

export async function forecast(benchmarks: readonly Benchmark[]): Promise<Forecast> {
  const ahead: Forecast = { downloads: [], builds: [], cacheBytes: 0, workBytes: 0 };
  for (const benchmark of benchmarks) {
    if (benchmark.kind === "command") continue;
    const { name } = benchmark;
    const variants =
      benchmark.kind === "package" ? benchmark.variants.flatMap(({ variant }) => variant ?? []) : benchmark.variants;
    const { sourceBytes, installedBytes = 0 } =
      "fixture" in benchmark ? benchmark.fixture.footprint : UNKNOWN_FOOTPRINT;
    if (installedBytes > 0 && (await countEntries("fixtures", name)) === 0) {
      ahead.downloads.push(`the packages of ${name} (${prettyBytes(installedBytes)} installed)`);
      ahead.workBytes = Math.max(ahead.workBytes, installedBytes);
    }
    const uses = new Map<string, number>();
    const sizes = [];
    let builds = 0;
    for (const { engine, engineId, version } of variants) {
      const { runtimeBytes, bytesPerSourceByte, needsDownload } = await engine.forecast(version);
      if (needsDownload && !ahead.downloads.includes(engineId)) {
        ahead.downloads.push(engineId);
        ahead.cacheBytes += runtimeBytes;
      }
      const bytes = runtimeBytes + bytesPerSourceByte * sourceBytes;
      sizes.push(bytes);
      // The exact key needs the engine and the sources, which may not be here yet. Names come close.
      const entry = artifactName(name, engine.name, version ?? "");
      uses.set(entry, (uses.get(entry) ?? 0) + 1);
      if ((uses.get(entry) ?? 0) <= (await countEntries("artifacts", entry))) continue;
      builds++;
      ahead.cacheBytes += bytes;
    }
    if (builds > 0) ahead.builds.push(`${name} (${builds === 1 ? "1 variant" : `${builds} variants`})`);
    // One fixture's copies at a time, the control's included.
    const copies = [...sizes, sizes[0] ?? 0].reduce((sum, bytes) => sum + bytes, sourceBytes);
    ahead.workBytes = Math.max(ahead.workBytes, copies);
  }
  return ahead;
}

/** Says what lies ahead, and throws `UsageError` if it will not fit. */
export async function announce(ahead: Forecast, workFolder: string, events: Events): Promise<void> {
  const { downloads, builds, cacheBytes, workBytes } = ahead;
  if (downloads.length + builds.length > 0) {
    if (downloads.length > 0) events.notice(`To download, unless the cache has it: ${downloads.join(", ")}.`);
    if (builds.length > 0) events.notice(`To build, unless an earlier run did: ${builds.join(", ")}.`);
    events.notice(
      `Disk: about ${prettyBytes(cacheBytes)} more in the cache, and ${prettyBytes(workBytes)} while measuring. \`bench clean\` frees the cache.`,
    );
  }
  await mkdir(cacheRoot(), { recursive: true }).catch((error: unknown) => {
    throw explainDiskError(error);
  });
  const shareDisk = (await stat(cacheRoot())).dev === (await stat(workFolder)).dev;
  const needs = [
    { folder: cacheRoot(), bytes: cacheBytes + (shareDisk ? workBytes : 0), move: "COLDBENCH_CACHE_DIR" },
    { folder: workFolder, bytes: workBytes, move: "--work-dir" },
  ];
  for (const { folder, bytes, move } of needs) {
    const { bavail, bsize } = await statfs(folder);
    if (bytes <= bavail * bsize) continue;
    throw new UsageError(
      `This run needs about ${prettyBytes(bytes)} on the disk of ${folder}, which has ${prettyBytes(bavail * bsize)} free. ` +
        `Run \`bench clean\`, measure less at once, or move it with ${move}.`,
    );
  }
}
