import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../support/bun.js";
import { isRunning } from "../support/faults.js";

/** A folder that holds a shell script named `program`. */
export function scriptFolder(script) {
  const folder = writeFiles({ program: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, "program"), 0o755);
  return folder;
}

/** Of the processes whose ids the script wrote to `ids`. */
export function survivors(folder) {
  const file = join(folder, "ids");
  if (!existsSync(file)) throw new Error("The program never ran");
  return readFileSync(file, "utf8").trim().split(/\s+/).filter(isRunning);
}
