import { execa } from "execa";
import { type Ending, type Launch, MOST_KEPT_BYTES, type Outcome } from "../native/launch.js";

/** Builds and proofs on a machine without the helper. It measures nothing. */
export async function runPlainly(launch: Launch): Promise<Outcome> {
  const run = await execa(launch.executable, launch.args, {
    cwd: launch.folder,
    env: launch.environment,
    extendEnv: false,
    stdin: launch.input === undefined ? "ignore" : { file: launch.input },
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: MOST_KEPT_BYTES,
    timeout: launch.timeoutSeconds * 1000,
    killSignal: "SIGKILL",
    reject: false,
  });
  let ending: Ending = { kind: "not-started", cause: run.code ?? "unknown cause" };
  if (run.timedOut) ending = { kind: "timeout", seconds: launch.timeoutSeconds };
  else if (run.signal) ending = { kind: "signal", signal: run.signal };
  else if (run.exitCode !== undefined) ending = { kind: "exit", code: run.exitCode };
  const stdout = Buffer.from(run.stdout ?? []);
  return { ending, stdout, stderr: Buffer.from(run.stderr ?? []), stdoutBytes: stdout.length };
}
