import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../support/bun.js";
import { bench } from "../support/cli.js";

const FIXTURE = ["--fixture", "routes-2"];

test.concurrent.each([
  [["--fixture", "route-100"], /Nearest: routes-100/],
  [["--fixture", "routes-99999"], /from 1 to 2000/],
  [[...FIXTURE, "--metrics", "wal.warm"], /Nearest: wall.warm/],
  [[...FIXTURE, "--variant", "bun@1.4.1:minfy"], /Nearest: minify/],
  [[...FIXTURE, "--variant", "bnu@1.4.1"], /Nearest: bun/],
  [[...FIXTURE, "--variant", "bun@1.4.99"], /Nearest: 1\.4\./],
  [[...FIXTURE, "--scenario", "starup"], /Nearest: startup/],
  [[...FIXTURE, "--name", "one"], /2 of them, not 1/],
  [[...FIXTURE, "--rounds", "0"], /from 1 to 1000/],
  [["--suite", "smok"], /Nearest: smoke/],
  [[...FIXTURE, "--variant", "bun@1.4.0:no-borrowed-bytecode"], /1.4.0 has no switch/],
  [["--command", "no-such-program"], /not on the PATH/],
  [["--command", "true | cat"], /without a shell/],
  [["--command", "true >/dev/null"], /without a shell/],
  [[...FIXTURE, "--variant", "bun@1.4.1:minify:no-bytecode"], /commas between/],
  [["--command", "echo 'open"], /Check its quotes/],
  [["--command", "true", "--metrics", "wall.cold", "--work-dir", "/dev/shm"], /none of --metrics.*tmpfs/],
  [[], /Say what to measure/],
  [["eslint"], /\n {2}bench run --package eslint$/],
  [[...FIXTURE, "--scenario", "--help"], /as in --scenario help=--help$/],
])("bench run %j is exit 2 and leaves nothing", async (args, message) => {
  const cwd = scratch();
  const { exitCode, stdout, stderr } = await bench(["run", ...args], { cwd });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ exitCode, stdout, left: readdirSync(cwd) }).toEqual({ exitCode: 2, stdout: "", left: [] });
});

test("list names the fixtures, options and metrics", async () => {
  expect((await bench(["list"])).stdout).toMatch(/routes-100[\s\S]*bun:minify[\s\S]*decode\.load/);
});

test("clean frees what a run cached, and nothing else", async () => {
  const env = { COLDBENCH_CACHE_DIR: writeFiles({ "notes.txt": "mine" }) };
  await bench(["doctor"], { env });
  const freed = async () => JSON.parse((await bench(["clean", "--format", "json"], { env })).stdout).caches;
  expect((await freed()).find(({ kind }) => kind === "helper").entries).toBe(1);
  expect(new Set((await freed()).map(({ entries }) => entries))).toEqual(new Set([0]));
  expect(readdirSync(env.COLDBENCH_CACHE_DIR)).toContain("notes.txt");
});

test("a gate whose scenario is taken for bench's own --version does not pass", async () => {
  const { exitCode, stderr } = await bench(["run", "--entry", "a.js", "--against", "HEAD", "--scenario", "--version"]);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("nothing was measured")]);
});
