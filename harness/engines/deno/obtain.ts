import { stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { isNonGlibcLinuxSync } from "detect-libc";
import semver from "semver";
import { z } from "zod";
import { hashFile } from "../../cache/hash.js";
import { StepError, UsageError } from "../../errors.js";
import type { Events } from "../../events.js";
import { withFileSource } from "../../file-source.js";
import { cachedVersions, obtainFromNpm } from "../npm/obtain.js";

const identitySchema = z.object({ version: z.string(), v8: z.string() });
type Identity = z.infer<typeof identitySchema>;

export interface ObtainedDeno extends Identity {
  executable: string;
  sha256: string;
}

export const QUIET_DENO = { DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1", NO_COLOR: "1" };
const ANSWER_SECONDS = 30;
const PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64", "win32-arm64"];

/** The npm package that holds Deno for a machine, and the executable's path in it. */
export function denoPackage(
  platform: string = process.platform,
  arch: string = process.arch,
  musl: boolean = isNonGlibcLinuxSync(),
): { packageName: string; member: string } {
  if (musl || !PLATFORMS.includes(`${platform}-${arch}`)) {
    const machine = `${platform} on ${arch}${musl ? " without glibc" : ""}`;
    throw new UsageError(`No Deno package is known for ${machine}. Name a local build: deno@./path/to/deno.`);
  }
  return {
    packageName: `@deno/${platform}-${arch}${platform === "linux" ? "-glibc" : ""}`,
    member: platform === "win32" ? "deno.exe" : "deno",
  };
}

/** The versions that work offline, oldest first. */
export const cachedDenoVersions = (): Promise<string[]> => cachedVersions(denoPackage().packageName);

async function identify(executable: string, failure: (cause: string) => Error): Promise<Identity> {
  const { execa } = await import("execa");
  const answer = await execa(executable, ["--version"], {
    env: QUIET_DENO,
    stdin: "ignore",
    timeout: ANSWER_SECONDS * 1000,
    killSignal: "SIGKILL",
    maxBuffer: 1 << 20,
    reject: false,
  });
  if (answer.failed) {
    throw failure(`\`--version\` failed (${answer.signal ?? answer.code ?? `exit code ${answer.exitCode}`})`);
  }
  const [, version, v8] = /^deno (\S+).*\r?\nv8 (\S+)/.exec(answer.stdout) ?? [];
  if (!version || !v8 || !semver.valid(version)) throw failure("`--version` does not print a Deno version");
  return { version, v8 };
}

async function localDeno(executable: string): Promise<ObtainedDeno> {
  const refuse = (cause: string) =>
    new UsageError(`Cannot use ${executable} as Deno: ${cause}. Give the path of a deno executable, or a version.`);
  const status = await stat(executable).catch(() => null);
  if (!status) throw refuse("there is no such file");
  if (!status.isFile()) throw refuse(status.isDirectory() ? "it is a folder" : "it is not a regular file");
  const sha256 = await hashFile(executable).catch(() => {
    throw refuse("it lacks read permission (chmod +rx)");
  });
  const start = withFileSource(executable, (file) => Buffer.from(file.read(0, Math.min(2, file.size))).toString());
  if (start === "#!") throw refuse("it is a script, whose size and pages are not Deno's");
  return { executable, sha256, ...(await identify(executable, refuse)) };
}

async function releasedDeno(spec: string, events: Events): Promise<ObtainedDeno> {
  const failure = (cause: string) =>
    new StepError(
      `Deno ${spec} was downloaded but does not work here: ${cause}. Choose another version or a local build, ` +
        "and check that COLDBENCH_CACHE_DIR is on a file system that may run programs.",
    );
  const examine = (executable: string) => identify(executable, failure);
  const program = { label: "Deno", ...denoPackage(), facts: identitySchema, examine };
  const { facts, ...file } = await obtainFromNpm(program, spec, events);
  return { ...facts, ...file };
}

/** `spec` is what follows `deno@`: a version, a dist-tag, a range, or the path of a local build. */
export async function obtainDeno(spec: string, events: Events): Promise<ObtainedDeno> {
  if (spec.trim() === "") throw new UsageError('A version or path must follow "deno@", as in deno@2.9.6.');
  // "~2.9.0" is a range, and "~/deno" a path.
  const isPath = /^(\.\.?|~)([/\\]|$)/.test(spec) || isAbsolute(spec);
  if (!isPath && spec.includes("/")) {
    throw new UsageError(`A path must start with ./, ../, / or ~/. Write deno@./${spec}.`);
  }
  const deno = await (isPath ? localDeno(resolve(spec.replace(/^~/, () => homedir()))) : releasedDeno(spec, events));
  if (semver.lt(deno.version, "2.2.0")) {
    throw new UsageError(`Deno ${deno.version} lacks node:sqlite, which reads its caches. Use Deno 2.2 or later.`);
  }
  return deno;
}
