// Which format a terminal gets, and which a pipe.
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { join as commandLine } from "shlex";
import { expect, test } from "vitest";
import { scratch } from "../support/bun.js";
import { BENCH, bench } from "../support/cli.js";
import { needs } from "../support/needs.js";
import { newLockFile } from "../support/own-lock.js";

/** All that stays on the screen, of both streams. */
async function onTerminal(context, args, cwd = scratch("cwd")) {
  const env = { NO_COLOR: "1", TERM: "xterm", SHELL: "/bin/sh", COLDBENCH_LOCK_FILE: newLockFile() };
  const command = commandLine([process.execPath, BENCH, ...args]);
  const { stdout } = await execa(needs(context, "script"), ["-qec", command, "/dev/null"], { cwd, env });
  return stdout.split(/\r?\n/).map((line) => line.split("\r\u001b[K").at(-1));
}

test("a terminal gets the summary, whose command prints what a pipe gets", async (context) => {
  const cwd = scratch("cwd");
  const name = `it's a "$long" name ${"é".repeat(100)}.json`;
  copyFileSync("test/samples/routes-100.json", join(cwd, name));
  const screen = await onTerminal(context, ["report", name], cwd);
  expect(screen.length).toBeLessThanOrEqual(30);
  expect(screen[0]).toMatch(/^Against bun@1.4.0 on routes-100, bun@1.4.1 cuts/);

  const command = screen.slice(screen.findIndex((line) => line.endsWith("run:")) + 1, -2).join("\n");
  const input = `bench() { ${commandLine([process.execPath, BENCH])} "$@"; }\n${command}\n`;
  const [pasted, piped] = await Promise.all([execa("sh", { cwd, input }), bench(["report", name], { cwd })]);
  expect(piped.stdout).toContain("Scenario: startup");
  expect(pasted.stdout).toBe(piped.stdout);
});

test("so it is with compare", async (context) => {
  const args = ["compare", "routes-100", "routes-100"];
  expect((await onTerminal(context, args))[0]).toMatch(/^Against the older run/);
  expect((await bench(args)).stdout).toMatch(/^The newer run against the older/);
});

test("a run names its saved result, and --breakdown asks for tables", async (context) => {
  const args = ["run", "--command", "/bin/true", "--metrics", "size.total", "--out", "out"];
  const screen = await onTerminal(context, args);
  expect(screen[0]).toMatch(/^For \/bin\/true, file size is /);
  expect(screen).toContain("    bench report out/result.json --format table");
  expect((await onTerminal(context, [...args, "--breakdown"])).join("\n")).toMatch(/^size\.total /m);
});
