import { z } from "zod";
import { Unmeasurable } from "../../model/errors.js";
import type { Launch, Outcome } from "../../model/launch.js";
import type { Storage, StorageRead } from "../../model/storage.js";
import type { StorageRun } from "../host.js";
import type { Helper } from "./helper.js";

export const NO_DELAY: Storage = { latencySeconds: 0, bytesPerSecond: null };

export const ALLOW_MIRROR =
  "The mirror needs Linux 5.11, user namespaces, and a /dev/fuse that you may read and write (its usual mode is 666: " +
  "`sudo chmod 666 /dev/fuse`). In Docker, add `--device /dev/fuse --cap-add SYS_ADMIN " +
  "--security-opt apparmor=unconfined`. On Ubuntu 24.04, run " +
  "`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`.";

/** Linux's default for a disk. */
const READ_AHEAD_BYTES = 128 * 1024;
/** Of a run's time, how much the real disk may take before the run is repeated. */
const MOST_DISK_SHARE = 0.01;

const REPORT = z.object({ startedNanoseconds: z.number().optional() });

type Log = Pick<StorageRun, "reads" | "lookups" | "lateSeconds"> & { diskSeconds: number };

/** Reads the records of c/helper/mirror_log.h. Those from before the start or after the end are not the program's. */
function parseLog(log: string, startedNanoseconds: number, wallSeconds: number): Log {
  const secondsAt = (nanoseconds?: string) => (Number(nanoseconds) - startedNanoseconds) / 1e9;
  const reads: StorageRead[] = [];
  let lookups = 0;
  for (const record of log.split("\0").slice(0, -1)) {
    const [kind, nanoseconds, answered, offset, bytes, ...words] = record.split(" ");
    if (kind === "end")
      return { reads, lookups, diskSeconds: Number(nanoseconds) / 1e9, lateSeconds: Number(answered) / 1e9 };
    const start = secondsAt(nanoseconds);
    if (start < 0 || start > wallSeconds) continue;
    if (kind === "lookup") lookups++;
    else
      reads.push({
        path: words.join(" "),
        offset: Number(offset),
        bytes: Number(bytes),
        start,
        end: secondsAt(answered),
      });
  }
  throw new Unmeasurable("the mirror's server ended before the program");
}

/** With no read-ahead, the program's own requests to prefetch do nothing either. */
export async function runInMirror(
  helper: Helper,
  launch: Launch,
  storage: Storage,
  readAheadBytes: number,
): Promise<Outcome & StorageRun & Log> {
  const { outcome, report, attachments } = await helper.watch("mirror", launch, [], {
    latencySeconds: String(storage.latencySeconds),
    bytesPerSecond: String(storage.bytesPerSecond ?? 0),
    readAheadBytes: String(readAheadBytes),
  });
  // The other costs would include the server's.
  const { ending, stdout, stderr, stdoutBytes, wallSeconds } = outcome;
  const { startedNanoseconds } = REPORT.parse(report);
  // A program that timed out or never started has no log.
  const log =
    startedNanoseconds === undefined
      ? { reads: [], lookups: Number.NaN, diskSeconds: 0 }
      : parseLog(String(attachments[0]), startedNanoseconds, wallSeconds);
  return { ending, stdout, stderr, stdoutBytes, wallSeconds, ...log };
}

/** A run whose files the server had to fetch from the real disk is repeated once, when they are in the page cache. */
export async function runOnStorage(helper: Helper, launch: Launch, storage: Storage): Promise<Outcome & StorageRun> {
  const runOnce = () => runInMirror(helper, launch, storage, READ_AHEAD_BYTES);
  const first = await runOnce();
  const isRepeated = first.diskSeconds > MOST_DISK_SHARE * first.wallSeconds && first.ending.kind !== "signal";
  const { diskSeconds: _, ...run } = isRepeated ? await runOnce() : first;
  return run;
}
