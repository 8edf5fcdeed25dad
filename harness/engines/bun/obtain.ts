import { constants } from "node:fs";
import { access, open, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, resolve } from "node:path";
import { z } from "zod";
import { hashFile } from "../../cache/hash.js";
import { StepError, UsageError } from "../../errors.js";
import type { Events } from "../../events.js";
import { obtainFromNpm } from "../npm/obtain.js";
import { bunPackage } from "./releases.js";

export { cachedBunVersions, listBunReleases } from "./releases.js";

export interface ObtainedBun {
  executable: string;
  /** The npm version, which a canary does not call itself by. For a local build, the revision without its commit. */
  version: string;
  /** What `bun --revision` prints, such as `1.4.0+34cbb9a40`. */
  revision: string;
  sha256: string;
  /** A script that starts Bun. Its hash stays the same when the Bun behind it changes. */
  isWrapper?: boolean;
  /** What `bun build --help` prints. */
  helpText: string;
}

const identitySchema = z.object({ revision: z.string(), helpText: z.string() });
type Identity = z.infer<typeof identitySchema>;

const REVISION = /^\d+\.\d+\.\d+(-[\w.-]+)?(\+\w+)?$/;
const ANSWER_SECONDS = 30;

/** `spec` is what follows `bun@`: a version, a dist-tag, a range, or the path of a local build. */
export async function obtainBun(spec: string, events: Events): Promise<ObtainedBun> {
  if (spec.trim() === "") throw new UsageError('A version or path must follow "bun@", as in bun@1.4.1 or bun@./bun.');
  // "~1.4.0" is a range, and "~/bun" a path.
  if (/^(\.\.?|~)([/\\]|$)/.test(spec) || isAbsolute(spec)) return localBun(spec);
  if (spec.includes("/")) throw new UsageError(`A path must start with ./, ../, / or ~/. Write bun@./${spec}.`);
  const examine = (executable: string) =>
    identify(
      executable,
      (cause) =>
        new StepError(
          `Bun ${spec} was downloaded but does not work here: ${cause}. Choose another version or a local build, ` +
            "and check that COLDBENCH_CACHE_DIR is on a file system that may run programs.",
        ),
    );
  const program = { label: "Bun", ...bunPackage(), facts: identitySchema, examine };
  const { facts, ...file } = await obtainFromNpm(program, spec, events);
  return { ...file, ...facts };
}

async function localBun(spec: string): Promise<ObtainedBun> {
  const executable = resolve(spec.replace(/^~/, () => homedir()));
  const refuse = (cause: string) =>
    new UsageError(`Cannot use ${executable} as Bun: ${cause}. Give the path of a bun executable, or a version.`);
  const status = await stat(executable).catch(() => null);
  if (!status) throw refuse("there is no such file");
  if (!status.isFile()) throw refuse(status.isDirectory() ? "it is a folder" : "it is not a regular file");
  await access(executable, constants.R_OK | constants.X_OK).catch(() => {
    throw refuse("it lacks read or execute permission (chmod +rx)");
  });
  const [identity, sha256] = await Promise.all([identify(executable, refuse), hashFile(executable)]);
  return {
    executable,
    version: identity.revision.replace(/\+.*/, ""),
    sha256,
    isWrapper: await isScript(executable),
    ...identity,
  };
}

async function isScript(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(2)).finally(() => file.close());
  return buffer.toString() === "#!";
}

async function identify(executable: string, failure: (cause: string) => Error): Promise<Identity> {
  const { execa } = await import("execa");
  async function ask(...args: string[]): Promise<{ stdout: string; stderr: string }> {
    const answer = await execa(executable, args, {
      cwd: dirname(executable),
      env: { DO_NOT_TRACK: "1", NO_COLOR: "1", FORCE_COLOR: undefined, BUN_OPTIONS: undefined },
      stdin: "ignore",
      timeout: ANSWER_SECONDS * 1000,
      killSignal: "SIGKILL",
      maxBuffer: 1 << 20,
      reject: false,
    });
    if (!answer.failed) return answer;
    const ending = answer.timedOut
      ? `no answer in ${ANSWER_SECONDS} s`
      : (answer.signal ?? answer.code ?? `exit code ${answer.exitCode}`);
    throw failure(`\`${args.join(" ")}\` failed (${ending})`);
  }
  const revision = (await ask("--revision")).stdout.trim();
  if (!REVISION.test(revision)) throw failure("`--revision` does not print a Bun revision");
  const { stdout, stderr } = await ask("build", "--help");
  const helpText = stdout + stderr;
  if (!helpText.includes("bun build")) throw failure("`build --help` does not describe `bun build`");
  return { revision, helpText };
}
