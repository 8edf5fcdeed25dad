import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { UsageError, unknownName } from "../model/errors.js";
import { PACKAGE_ROOT } from "../model/package.js";
import type { Result } from "../model/result.js";
import { isFile, statusOf } from "./paths.js";
import { readResult } from "./read-result.js";

export interface BaselineFile {
  name: string;
  path: string;
  origin: "project" | "shipped";
}

export const PROJECT_BASELINES = "baselines";
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}._@+-]{0,59}$/u;
const EXTENSION = /\.json$/i;

/** Where the project keeps the baseline of this name. Throws `UsageError` for a name that is no plain word. */
export function baselinePath(name: string): string {
  if (NAME.test(name)) return join(PROJECT_BASELINES, `${name.replace(EXTENSION, "")}.json`);
  throw new UsageError(
    `${JSON.stringify(name)} cannot name a baseline. Use up to 60 letters, digits and . _ @ + -, ` +
      "starting with a letter or digit, and no path.",
  );
}

async function baselinesIn(folder: string, origin: BaselineFile["origin"]): Promise<BaselineFile[]> {
  const files = statusOf(folder)?.isDirectory() ? await readdir(folder) : [];
  return files
    .filter((file) => EXTENSION.test(file))
    .sort()
    .map((file) => ({ name: file.replace(EXTENSION, ""), path: join(folder, file), origin }));
}

/** The project's first, since they hide shipped ones of the same name. */
export async function listBaselines(): Promise<BaselineFile[]> {
  const shipped = join(PACKAGE_ROOT, "baselines");
  const own = resolve(PROJECT_BASELINES) === shipped ? [] : await baselinesIn(PROJECT_BASELINES, "project");
  return [...own, ...(await baselinesIn(shipped, "shipped"))];
}

async function locate(typed: string): Promise<string> {
  if (EXTENSION.test(typed) && isFile(typed)) return typed;
  const inFolder = join(typed, "result.json");
  if (typed !== "" && isFile(inFolder)) return inFolder;
  const known = await listBaselines();
  const wanted = typed.replace(EXTENSION, "");
  const found =
    known.find(({ name }) => name === wanted) ?? known.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  // Before any other file, since a baseline is often named after the program that stands beside it.
  if (found) return found.path;
  const status = statusOf(typed);
  if (status) return status.isDirectory() ? inFolder : typed;
  if (/[/\\]/.test(typed)) return typed;
  const names = [...new Set(known.map(({ name }) => name))];
  throw unknownName(
    "file or baseline",
    typed,
    names,
    /^.+@\d/.test(typed)
      ? "To compare releases of an npm package, use `bench run --package NAME@1 --package NAME@2`."
      : "`bench baseline list` shows the baselines, and `bench baseline record` makes one.",
  );
}

/** A fixture and a shipped baseline can share a name, and a user may take the one for their own run of the other. */
export async function isShippedBaseline(typed: string): Promise<boolean> {
  const path = await locate(typed).catch(() => undefined);
  return path !== typed && (await listBaselines()).some((one) => one.origin === "shipped" && one.path === path);
}

/** A file, a run's folder, a baseline in ./baselines, or else one that ships with the package. */
export async function loadResultOrBaseline(nameOrPath: string): Promise<Result> {
  return readResult(await locate(nameOrPath));
}

/** The result that was saved last under .bench/. */
export async function newestResultPath(): Promise<string | undefined> {
  const folders = await readdir(".bench").catch(() => []);
  const paths = folders.sort().map((folder) => join(".bench", folder, "result.json"));
  const saved = paths.map((path) => ({ path, time: statusOf(path)?.mtimeMs ?? 0 }));
  return saved
    .filter(({ time }) => time > 0)
    .sort((a, b) => a.time - b.time)
    .at(-1)?.path;
}
