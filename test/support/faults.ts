import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { writeFiles } from "./bun.js";

export const QUICK = ["--metrics", "wall", "--rounds", "2"];
export const until = (check) => vi.waitFor(check, { timeout: 120_000, interval: 20 });

/** A shell script that stands still before `then` while the file `hold` exists, having written its id into `pid`. */
export function holdable(then = "echo done", when = "true") {
  const folder = writeFiles({ hold: "" });
  const [path, hold, pid] = ["script", "hold", "pid"].map((name) => join(folder, name));
  const wait = `if ${when}; then echo $$ > ${pid}; while [ -e ${hold} ]; do sleep 0.05; done; fi`;
  writeFiles({ script: `#!/bin/sh\n${wait}\n${then}\n` }, folder);
  const held = () => until(() => Number(/^\d+\n/.exec(readFileSync(pid, "utf8"))[0]));
  return { path, hold, held };
}

export const ended = (pid) =>
  until(() => expect(existsSync(`/proc/${pid}`) ? readFileSync(`/proc/${pid}/stat`, "utf8") : ") Z").toContain(") Z"));

export const namesIn = (folder) => readdirSync(folder).sort();
