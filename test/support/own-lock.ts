import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { inject } from "vitest";

/** Runs that share a lock take turns. Tests judge no times, so each process gets its own. */
export const newLockFile = () => join(inject("scratchRoot"), `${randomUUID()}.lock`);

process.env.COLDBENCH_LOCK_FILE = newLockFile();
