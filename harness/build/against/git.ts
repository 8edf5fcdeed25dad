import { existsSync } from "node:fs";
import { copyFile, mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { StepError, UsageError } from "../../model/errors.js";

export interface Commit {
  /** The root of the user's work tree. */
  top: string;
  id: string;
}

const SETTINGS = [
  // Writing any index, even our own, would start a hook and the file monitor.
  ...["core.hooksPath=/dev/null", "core.fsmonitor=false"],
  // These would leave files out, or write into the user's .git.
  ...["core.sparseCheckout=false", "index.sparse=false", "core.splitIndex=false", "submodule.recurse=false"],
].flatMap((setting) => ["-c", setting]);

/** Set when we are started from a hook, and relative to another folder than ours. */
export const INHERITED = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

async function git(cwd: string, args: readonly string[], variables: Record<string, string> = {}) {
  const { execa } = await import("execa");
  const env = { ...INHERITED, ...variables };
  const run = await execa("git", [...SETTINGS, ...args], { cwd, env, stdin: "ignore", reject: false });
  if (run.code === "ENOENT") throw new UsageError("--against needs git, which is not on PATH. Install git.");
  return run;
}

async function answer(...question: Parameters<typeof git>): Promise<string> {
  const { failed, stdout, stderr, shortMessage } = await git(...question);
  if (!failed) return stdout;
  throw new StepError(
    `git ${question[1][0]} failed: ${stderr || shortMessage}\nCheck the disk space and \`git fsck\`.`,
  );
}

async function commitId(top: string, ref: string): Promise<string | undefined> {
  // In two steps, since a suffix would become part of the pattern in `:/subject`.
  const object = await git(top, ["rev-parse", "--verify", "--quiet", ref]);
  if (object.failed || !/^[0-9a-f]+$/.test(object.stdout)) return undefined;
  const commit = await git(top, ["rev-parse", "--verify", "--quiet", `${object.stdout}^{commit}`]);
  return commit.failed ? undefined : commit.stdout;
}

/** What `ref` means in the repository that holds `folder`. */
export async function findCommit(folder: string, ref: string): Promise<Commit> {
  const { failed, stdout: top, stderr } = await git(folder, ["rev-parse", "--show-toplevel"]);
  if (failed) {
    throw new UsageError(`--against needs a git repository, and ${folder} is in none. Run it in a clone.\n${stderr}`);
  }
  const id = await commitId(top, ref);
  if (id) return { top, id };
  if (ref === "HEAD")
    throw new UsageError(`--against HEAD: ${top} has no commit yet. Commit the version to compare with.`);
  const remedy =
    (await answer(top, ["rev-parse", "--is-shallow-repository"])) === "true"
      ? "The clone is shallow: run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`."
      : "Check the spelling, or fetch it. A branch that was never checked out is named like origin/main.";
  throw new UsageError(`--against ${ref}: ${top} has no such commit. ${remedy}`);
}

export interface Exported {
  /** Relative to the folder. */
  files: string[];
  /** Submodules that the user's clone does not hold at that commit. */
  missing: string[];
}

/** Checks a commit out through an index of our own. `git archive` would obey export-ignore and export-subst. */
export async function exportCommit({ top, id }: Commit, folder: string, indexFile: string): Promise<Exported> {
  await mkdir(folder, { recursive: true });
  const GIT_DIR = await answer(top, ["rev-parse", "--absolute-git-dir"]);
  const variables = { GIT_DIR, GIT_WORK_TREE: folder, GIT_INDEX_FILE: indexFile };
  await answer(folder, ["read-tree", "--reset", "-u", id], variables);
  await rm(indexFile, { force: true });
  const exported: Exported = { files: [], missing: [] };
  const listing = await answer(top, ["ls-tree", "-r", "-z", id]);
  for (const [, kind, object = "", path = ""] of listing.matchAll(/\d+ (\w+) (\w+)\t([^\0]+)\0/g)) {
    if (kind === "blob") {
      exported.files.push(path);
      continue;
    }
    const clone = join(top, path);
    if (!existsSync(join(clone, ".git")) || !(await commitId(clone, object))) {
      exported.missing.push(path);
      continue;
    }
    const inner = await exportCommit({ top: clone, id: object }, join(folder, path), indexFile);
    for (const list of ["files", "missing"] as const) {
      for (const name of inner[list]) exported[list].push(join(path, name));
    }
  }
  return exported;
}

/** Makes `folder` a repository at the commit, since builds and programs ask git for their version. No object is copied. */
export async function lendHistory({ top, id }: Commit, folder: string): Promise<void> {
  const [objects = "", shallow = ""] = (
    await answer(top, ["rev-parse", "--git-path", "objects", "--git-path", "shallow"])
  )
    .split("\n")
    .map((path) => resolve(top, path));
  await answer(folder, ["init", "--quiet", "--template=", ...(id.length > 40 ? ["--object-format=sha256"] : [])], {
    // The files below are those of this format.
    GIT_DEFAULT_REF_FORMAT: "files",
  });
  const own = (name: string) => join(folder, ".git", name);
  await writeFile(own("objects/info/alternates"), `${objects}\n`);
  if (existsSync(shallow)) await copyFile(shallow, own("shallow"));
  const tags = await answer(top, ["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"]);
  if (tags) await writeFile(own("packed-refs"), `${tags}\n`);
  await writeFile(own("HEAD"), `${id}\n`);
  await answer(folder, ["read-tree", id]);
}

/** Whether every tracked file of the work tree is as the commit has it. */
export async function isSameTree({ top, id }: Commit): Promise<boolean> {
  const trees = await git(top, ["rev-parse", `${id}^{tree}`, "HEAD^{tree}"]);
  if (trees.failed || new Set(trees.stdout.split("\n")).size > 1) return false;
  // Without optional locks, it leaves the user's index as it is.
  return (await answer(top, ["status", "--porcelain", "--untracked-files=no"], { GIT_OPTIONAL_LOCKS: "0" })) === "";
}

export const isIgnored = async (path: string): Promise<boolean> =>
  !(await git(dirname(path), ["check-ignore", "--quiet", path])).failed;
