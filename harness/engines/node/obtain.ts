import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { z } from "zod";
import { hashFile, hashValue } from "../../cache/hash.js";
import { StepError, UsageError } from "../../errors.js";
import type { Events } from "../../events.js";
import { condaNode } from "./conda.js";
import { isLibnode, type NodeRuntime, ownLibraries } from "./runtime.js";

const answerSchema = z.object({
  /** The binary itself, where the path given is a link or a version manager's shim. */
  executable: z.string(),
  version: z.string(),
  isImitation: z.boolean(),
  runsTypeScript: z.boolean(),
  hasBuildSea: z.boolean(),
});

export interface ObtainedNode extends NodeRuntime, z.infer<typeof answerSchema> {
  sha256: string;
  libnodeSha256?: string;
  /** Of the executable and all its own libraries. */
  identity: string;
}

const QUESTION = `JSON.stringify({
  executable: process.execPath,
  version: process.versions.node,
  isImitation: "bun" in process.versions || "deno" in process.versions,
  runsTypeScript: Boolean(process.features.typescript),
  hasBuildSea: require("child_process").execFileSync(process.execPath, ["--help"]).includes("--build-sea"),
})`;
const ANSWER_SECONDS = 30;

async function examine(path: string, failure: (cause: string) => Error): Promise<ObtainedNode> {
  const { execa } = await import("execa");
  const run = await execa(path, ["-p", QUESTION], {
    env: { DO_NOT_TRACK: "1", DENO_NO_UPDATE_CHECK: "1", NODE_OPTIONS: undefined, NODE_COMPILE_CACHE: undefined },
    stdin: "ignore",
    timeout: ANSWER_SECONDS * 1000,
    killSignal: "SIGKILL",
    maxBuffer: 1 << 20,
    reject: false,
  });
  if (run.failed) throw failure(`it does not run a script (${run.signal ?? run.code ?? `exit code ${run.exitCode}`})`);
  let answer: z.infer<typeof answerSchema>;
  try {
    answer = answerSchema.parse(JSON.parse(run.stdout));
  } catch {
    throw failure("it does not answer as Node does");
  }
  if (answer.isImitation) throw failure("it is another runtime");
  const libraries = await ownLibraries(answer.executable);
  const [sha256, hashes] = await Promise.all([hashFile(answer.executable), Promise.all(libraries.map(hashFile))]);
  const libnodeSha256 = hashes[libraries.findIndex(isLibnode)];
  return { ...answer, libraries, sha256, libnodeSha256, identity: hashValue([sha256, ...hashes]) };
}

async function localNode(path: string): Promise<ObtainedNode> {
  const refuse = (cause: string) =>
    new UsageError(`Cannot use ${path} as Node: ${cause}. Give the path of a node executable, or a version.`);
  const status = await stat(path).catch(() => null);
  if (!status) throw refuse("there is no such file");
  if (!status.isFile()) throw refuse(status.isDirectory() ? "it is a folder" : "it is not a regular file");
  return examine(path, refuse);
}

/** `24` for `24` or `v24`; undefined for what is not a version. */
export const condaVersion = (spec: string): string | undefined => /^v?(\d+(?:\.\d+){0,2})$/i.exec(spec.trim())?.[1];

/** `spec` is what follows `node@`: a version on conda-forge or a path. Null is the Node that runs us. */
export async function obtainNode(spec: string | null, events: Events): Promise<ObtainedNode> {
  if (spec === null) return localNode(process.execPath);
  if (/^(\.\.?|~)\//.test(spec) || isAbsolute(spec)) return localNode(resolve(spec.replace(/^~/, () => homedir())));
  if (spec.includes("/")) throw new UsageError(`A path must start with ./, ../, / or ~/. Write node@./${spec}.`);
  const version = condaVersion(spec);
  if (!version) {
    throw new UsageError(
      `${JSON.stringify(spec)} is not a version of Node. Write node for the running one, node@24, node@24.16.0 ` +
        "or node@./path/to/bin/node.",
    );
  }
  return examine(
    await condaNode(version, events),
    (cause) =>
      new StepError(
        `Node ${version} was installed but does not work here: ${cause}. Choose another version or a path, ` +
          "and check that COLDBENCH_CACHE_DIR is on a file system that may run programs.",
      ),
  );
}
