import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { writeFiles } from "./bun.js";

export const QUICK = ["--metrics", "wall", "--rounds", "2"];
export const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 20 });

/** Empty for a process that has ended, even if nobody has waited for it. */
function commandLine(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, "utf8");
  } catch {
    return "";
  }
}

export const isRunning = (pid) => commandLine(pid) !== "";
export const ended = (pid) => until(() => expect(isRunning(pid)).toBe(false));

/** A shell script that stands still before `then` while the file `hold` exists. `held` gives the id of what waits. */
export function holdable(then = "echo done", when = "true") {
  const folder = writeFiles({ hold: "" });
  const [path, hold] = ["script", "hold"].map((name) => join(folder, name));
  // A build may write nothing outside its output, so it is found by its last argument and not through a file.
  const wait = `if ${when}; then sh -c 'while [ -e "$0" ]; do sleep 0.05; done' ${hold}; fi`;
  writeFiles({ script: `#!/bin/sh\n${wait}\n${then}\n` }, folder);
  const held = () =>
    until(() => {
      const pid = readdirSync("/proc").find((name) => commandLine(name).endsWith(`${hold}\0`));
      expect(pid).toBeDefined();
      return pid;
    });
  return { path, hold, held };
}

export const namesIn = (folder) => readdirSync(folder).sort();
