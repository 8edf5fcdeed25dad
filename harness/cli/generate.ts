import { cp, readdir } from "node:fs/promises";
import { join } from "node:path";
import { writeProgram } from "../build/fixture.js";
import { codeOf, UsageError } from "../model/errors.js";
import { loadConfig } from "../plan/config/load.js";
import { resolveFixture } from "../plan/names.js";
import { defaultWorkDir, withWorkFolder } from "../store/work-folder.js";
import { withProgress } from "./progress.js";

export async function generate(name: string, folder: string): Promise<void> {
  const fixture = resolveFixture(name, await loadConfig(null));
  if (!("write" in fixture)) throw new UsageError(`${name} is a program of yours, so there is nothing to generate.`);
  const isFree = await readdir(folder).then(
    (names) => names.length === 0,
    (error: unknown) => codeOf(error) === "ENOENT",
  );
  if (!isFree) throw new UsageError(`${folder} is in use. Remove it, or give a new or empty folder.`);
  await withProgress((events) =>
    withWorkFolder(defaultWorkDir(), async (workFolder) => {
      const { root } = await writeProgram(fixture, { workFolder, events });
      await cp(root, folder, { recursive: true });
    }),
  );
  console.error(`Wrote ${fixture.name}. It starts from ${join(folder, fixture.entry)}.`);
}
