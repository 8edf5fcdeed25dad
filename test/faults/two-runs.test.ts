import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../support/bun.js";
import { bench } from "../support/cli.js";
import { ended, holdable, QUICK, until } from "../support/faults.js";
import { newLockFile } from "../support/own-lock.js";

async function waiting(child) {
  let said = "";
  child.stderr.on("data", (chunk) => {
    said += chunk;
  });
  await until(() => expect(said).not.toBe(""));
  return () => said;
}

test("a run and a clean wait for a holder that stands still, say why, and go on once it is killed", async () => {
  const env = { COLDBENCH_LOCK_FILE: newLockFile() };
  const program = holdable();
  const first = bench(["run", "--command", `/bin/sh ${program.path}`, ...QUICK], { env });
  const pid = await program.held();
  first.kill("SIGSTOP");
  const second = bench(["run", "--command", "/bin/true", ...QUICK], { env });
  const clean = bench(["clean"], { env: { ...env, COLDBENCH_CACHE_DIR: scratch() } });
  try {
    const said = await Promise.all([second, clean].map(waiting));
    await new Promise((resolve) => setTimeout(resolve, 1000));
    for (const text of said) expect(text()).toMatch(/^Waiting for another run.*disturb its times.*\n$/);
    expect([second.exitCode, clean.exitCode]).toEqual([null, null]);
  } finally {
    first.kill("SIGKILL");
  }
  expect([(await second).exitCode, (await clean).exitCode]).toEqual([0, 0]);
  await ended(pid);
  rmSync(program.hold);
});

test("where no lock can be had, the command says so and goes on", async () => {
  const env = { COLDBENCH_LOCK_FILE: join(writeFiles({ file: "" }), "file/lock"), COLDBENCH_CACHE_DIR: scratch() };
  expect(await bench(["clean"], { env })).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^Cannot lock/) });
});
