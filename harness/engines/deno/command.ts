import type { Command } from "../subject.js";
import { QUIET_DENO } from "./obtain.js";

/** Every permission, as on the other engines; nothing is downloaded, and nothing is written beside the program. */
export const DENO_RUN = [
  "run",
  "--allow-all",
  "--cached-only",
  "--no-remote",
  "--no-lock",
  "--node-modules-dir=manual",
  "--vendor=false",
];

/** `denoDir` is where Deno keeps all its caches. */
export function denoRun(executable: string, flags: readonly string[], script: string, denoDir: string): Command {
  return { executable, args: [...DENO_RUN, ...flags, script], environment: { ...QUIET_DENO, DENO_DIR: denoDir } };
}
