import { execa } from "execa";
import { type Ending, type Launch, MOST_KEPT_BYTES, type Outcome } from "../native/launch.js";
import { lineMatcher } from "../native/ready.js";

const GENTLE_MILLISECONDS = 5000;

function signal(group: number, name: NodeJS.Signals): void {
  try {
    process.kill(group, name);
  } catch {
    // It has ended by itself.
  }
}

/** Builds and proofs on a machine without the helper. It measures nothing. */
export async function runPlainly(launch: Launch): Promise<Outcome> {
  const child = execa(launch.executable, launch.args, {
    cwd: launch.folder,
    env: launch.environment,
    extendEnv: false,
    stdin: launch.input === undefined ? "ignore" : { file: launch.input },
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: MOST_KEPT_BYTES,
    timeout: launch.timeoutSeconds * 1000,
    killSignal: "SIGKILL",
    // In a group of its own, a server can be stopped together with its children.
    detached: launch.ready !== undefined,
    reject: false,
  });
  let isReady = false;
  for (const stream of [child.stdout, child.stderr]) {
    const matches = launch.ready && lineMatcher(launch.ready);
    stream.on("data", (piece: Buffer) => {
      if (isReady || !matches?.(piece) || !child.pid) return;
      isReady = true;
      const group = -child.pid;
      signal(group, launch.stopsGently ? "SIGTERM" : "SIGKILL");
      const timer = setTimeout(() => signal(group, "SIGKILL"), GENTLE_MILLISECONDS);
      child.once("close", () => clearTimeout(timer));
    });
  }
  const run = await child;
  let ending: Ending = { kind: "not-started", cause: run.code ?? "unknown cause" };
  if (isReady) ending = { kind: "ready" };
  else if (run.timedOut) ending = { kind: "timeout", seconds: launch.timeoutSeconds };
  else if (run.signal) ending = { kind: "signal", signal: run.signal };
  else if (run.exitCode !== undefined) ending = { kind: "exit", code: run.exitCode };
  const stdout = Buffer.from(run.stdout ?? []);
  return { ending, stdout, stderr: Buffer.from(run.stderr ?? []), stdoutBytes: stdout.length };
}
