import { realpathSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { UsageError } from "../model/errors.js";
import type { Program, Scenario } from "../model/program.js";
import { foldersAbove, isFile, withSlashes } from "../store/paths.js";
import type { BuildCommand } from "./build-command.js";

export interface UserProgram {
  name: string;
  /** Absolute. */
  entry: string;
  scenarios: readonly Scenario[];
  /** Packages that no bundle of it holds. */
  external?: readonly string[];
  /** The entry need not exist until this has run. */
  build?: BuildCommand;
  /** It is named by the config, and not by its file. */
  isOfConfig?: boolean;
}

/** The root is the nearest folder with a package.json, or else the entry's own. */
export function locateProgram({ name, entry }: UserProgram): Pick<Program, "root" | "entry"> {
  if (!isFile(entry)) {
    const isFolder = statSync(entry, { throwIfNoEntry: false })?.isDirectory();
    const problem = isFolder ? "is a folder" : "does not exist";
    const remedy = "Give the file that the program starts from. For an npm package or its folder, use --package.";
    throw new UsageError(`The entry of ${name}, ${entry}, ${problem}. ${remedy}`);
  }
  // Engines resolve imports from a file's real place, such as behind a link in node_modules/.bin.
  const path = realpathSync(entry);
  const root = foldersAbove(path).find((folder) => isFile(join(folder, "package.json"))) ?? dirname(path);
  return { root, entry: withSlashes(relative(root, path)) };
}
