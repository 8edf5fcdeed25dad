// The folders that stand for the work tree under --against.

import { constants } from "node:fs";
import { copyFile, mkdir, readdir, readlink, realpath, symlink } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { messageOf, StepError } from "../../model/errors.js";
import { cacheRoot } from "../../store/cache/location.js";
import { isWithin, realPathOf } from "../../store/paths.js";
import { newFolder } from "../../store/work-folder.js";
import type { BuildContext } from "../build.js";
import { type Commit, exportCommit, findCommit, lendHistory } from "./git.js";
import type { Trees } from "./trees.js";

export interface Checkout extends Trees {
  /** Submodules that are left empty. */
  missing: string[];
  /** Where it holds head's files in place of the commit's, as a scenario's input. */
  replaced: Set<string>;
}

const LONGEST_NAME = 200;

/**
 * A bundle holds `__dirname`, and each module's path from the folder of the build. Padding makes them as long as
 * head's where those are longer, so that a deep work tree does not look like growth.
 */
async function paddedFolder(head: string, context: BuildContext): Promise<string> {
  const holder = await realpath(await newFolder(context.workFolder, "p"));
  const site = join(dirname(holder), "links");
  const length = (path: string) => Buffer.byteLength(context.host.canConfine ? path : relative(site, path));
  let folder = join(holder, "_");
  for (let added = 1; length(folder) < length(head); added++) folder += added % LONGEST_NAME === 0 ? "/_" : "_";
  return folder;
}

export async function checkOut(commit: Commit, ref: string, context: BuildContext): Promise<Checkout> {
  context.events.step(`Checking out ${ref}`);
  const base = await paddedFolder(commit.top, context);
  const exported = await exportCommit(commit, base, join(await newFolder(context.workFolder, "index"), "index"));
  await lendHistory(commit, base);
  return { ref, base, head: commit.top, ...exported, replaced: new Set() };
}

/** A copy of the work tree as it is now, at a path of the same length and depth as base's. */
export async function copyHead(head: string, context: BuildContext): Promise<string> {
  context.events.step("Copying your work tree, so that its path is as long as the old commit's");
  const copy = await paddedFolder(head, context);
  const ours = [context.workFolder, cacheRoot()].map(realPathOf);
  async function copyFolder(folder: string): Promise<void> {
    await mkdir(join(copy, folder), { recursive: true });
    const files: string[] = [];
    for (const entry of await readdir(join(head, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const from = join(head, path);
      // Base starts without the caches of tools, and so must head.
      if (entry.name === ".git" || path.endsWith("node_modules/.cache") || ours.includes(from)) continue;
      if (entry.isDirectory()) await copyFolder(path);
      else if (entry.isFile()) files.push(path);
      else if (entry.isSymbolicLink()) {
        const typed = await readlink(from);
        const target = resolve(dirname(from), typed);
        const inside = isAbsolute(typed) ? join(copy, relative(head, target)) : typed;
        await symlink(isWithin(head, target) ? inside : target, join(copy, path));
      }
    }
    await Promise.all(files.map((path) => copyFile(join(head, path), join(copy, path), constants.COPYFILE_FICLONE)));
  }
  await copyFolder(".").catch((error: unknown) => {
    throw new StepError(
      `Instructions are counted on a copy of the work tree, which failed: ${messageOf(error)}. ` +
        "Move that file out of the repository, or make room in --work-dir.",
    );
  });
  await lendHistory(await findCommit(head, "HEAD"), copy);
  return copy;
}
