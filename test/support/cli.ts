import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { scratch } from "./bun.js";
import { newLockFile } from "./own-lock.js";

export const BENCH = resolve("bin/bench.js");

/** Runs the built command in a new folder, unless `options.cwd` names one. It never throws for an exit code. */
export function bench(args, options = {}) {
  const env = { COLDBENCH_LOCK_FILE: newLockFile(), ...options.env };
  return execa(process.execPath, [BENCH, ...args], { cwd: scratch("cwd"), reject: false, ...options, env });
}

/** `bench run`, with the result that it saved. */
export async function benchRun(args, options = {}) {
  const out = scratch("out");
  const { exitCode, stdout, stderr } = await bench(["run", ...args, "--out", out], options);
  try {
    return { exitCode, stdout, stderr, out, result: JSON.parse(readFileSync(join(out, "result.json"), "utf8")) };
  } catch (cause) {
    throw new Error(`bench run exited with ${exitCode} and saved no result:\n${stderr}`, { cause });
  }
}

/** The one row that has all these fields. */
export function rowOf(rows, fields) {
  const found = rows.filter((row) => Object.entries(fields).every(([key, value]) => row[key] === value));
  if (found.length !== 1) throw new Error(`${found.length} rows match ${JSON.stringify(fields)}`);
  return found[0];
}
