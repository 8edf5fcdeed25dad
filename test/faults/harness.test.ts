import { chmodSync, closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { bunPath, scratch, writeFiles } from "../support/bun.js";
import { bench } from "../support/cli.js";
import { ended, holdable, namesIn, QUICK } from "../support/faults.js";
import { startRegistry, tarball, useEmptyCache } from "../support/registry.js";

const SIGNALS = ["SIGINT", "SIGKILL"];
const saved = (out) => JSON.parse(readFileSync(join(out, "result.json"), "utf8"));

async function interruptEach(args, program) {
  const [out, work] = [scratch("out"), scratch("work")];
  const start = () => bench(["run", ...args, "--out", out, "--work-dir", work]);
  for (const signal of SIGNALS) {
    const run = start();
    const pid = await Promise.race([program.held(), run.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
    run.kill(signal);
    const { exitCode } = await run;
    if (signal === "SIGINT") expect([exitCode, namesIn(work)]).toEqual([130, []]);
    await ended(pid);
  }
  rmSync(program.hold);
  expect(await start()).toMatchObject({ exitCode: 0 });
  expect([saved(out).complete, namesIn(out), namesIn(work)]).toEqual([true, ["index.html", "result.json"], []]);
}

test("a signal during a round leaves nothing running, and a rerun succeeds", async () => {
  // The first start is the proof, which is let through.
  const program = holdable("echo done", '[ -e "$1/seen" ] || { : > "$1/seen"; false; }');
  const state = scratch();
  await interruptEach(["--command", `/bin/sh ${program.path} ${state}`, ...QUICK], program);
});

test("a signal during a build leaves nothing running, and a rerun succeeds", async () => {
  const wrapper = holdable(`exec ${await bunPath("1.4.1")} "$@"`, 'echo "$*" | grep -q -- "--compile.*--outfile"');
  chmodSync(wrapper.path, 0o755);
  const entry = join(writeFiles({ "main.js": "console.log(1)" }), "main.js");
  await interruptEach(["--entry", entry, "--variant", `bun@${wrapper.path}`, ...QUICK], wrapper);
});

test.each(SIGNALS)("%s during a download leaves no entry, and a rerun succeeds", async (signal) => {
  const archive = tarball({ "package/bin/bun": readFileSync(await bunPath("1.4.1")) });
  const engines = join(useEmptyCache(), "engines");
  const registry = await startRegistry({ "1.4.1": archive });
  const start = () => bench(["run", "--fixture", "hello", "--variant", "bun@1.4.1", "--metrics=size.total"]);
  const run = start();
  registry.fault = (request) => request.url.endsWith(".tgz") && run.kill(signal);
  await run;
  const remains = namesIn(engines).filter((name) => signal === "SIGINT" || !name.endsWith(".lock"));
  expect(remains).toEqual([expect.stringContaining(".partial-")]);
  registry.fault = null;
  expect(await start()).toMatchObject({ exitCode: 0 });
  await bench(["clean"]);
  expect(namesIn(engines)).toEqual([]);
});

test("a kill during a write keeps the earlier result, and a rerun with closed pipes saves its own", async () => {
  const out = writeFiles({ "result.json": "earlier" });
  const killer = `import fs from "node:fs";
    const { rename } = fs;
    fs.rename = (...args) => (args[1].endsWith("result.json") ? process.kill(process.pid, 9) : rename(...args));`;
  const env = { NODE_OPTIONS: `--import=${join(writeFiles({ "killer.mjs": killer }), "killer.mjs")}` };
  const args = ["run", "--command", "/bin/true", ...QUICK, "--out", out];
  expect((await bench(args, { env })).signal).toBe("SIGKILL");
  expect(readFileSync(join(out, "result.json"), "utf8")).toBe("earlier");
  const rerun = bench(args, { buffer: false });
  rerun.stdout.destroy();
  rerun.stderr.destroy();
  expect([(await rerun).exitCode, saved(out).complete]).toEqual([0, true]);
});

test("output to a full disk is exit 3, and the result is saved whole", async () => {
  const out = scratch("out");
  const stdout = openSync("/dev/full", "w");
  onTestFinished(() => closeSync(stdout));
  const run = await bench(["run", "--command", "/bin/true", ...QUICK, "--out", out], { stdout });
  expect(run).toMatchObject({ exitCode: 3, stderr: expect.stringMatching(/Cannot print: .*no space left/) });
  expect([saved(out).complete, namesIn(out)]).toEqual([true, ["index.html", "result.json"]]);
});
