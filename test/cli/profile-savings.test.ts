import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { scratch, writeFiles } from "../support/bun.js";
import { BENCH, bench } from "../support/cli.js";
import { newLockFile } from "../support/own-lock.js";

/** It waits, so that a saving shows on a busy machine and takes no processor time. */
const WAIT = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);";
const FLAGS = ["--savings", "--format", "json", "--rounds", "1"];

function project(own, packages, type = "commonjs") {
  const files = { "package.json": JSON.stringify({ name: "tool", type }), ...own };
  for (const [name, source] of Object.entries(packages)) {
    files[`node_modules/${name}/package.json`] = JSON.stringify({ name, version: "1.0.0", type, main: "index.js" });
    files[`node_modules/${name}/index.js`] = source;
  }
  return writeFiles(files, scratch("mon café"));
}

function profilesOf({ exitCode, stdout, stderr }) {
  expect(exitCode, stderr).toBe(0);
  return JSON.parse(stdout).profiles;
}

const savings = async (cwd, ...args) =>
  profilesOf(await bench(["profile", ...args, ...FLAGS, "--out", scratch("out")], { cwd }));
const needs = ({ packages }) =>
  Object.fromEntries(packages.flatMap(({ name, needed }) => (name.startsWith("(") ? [] : [[name, needed]])));

test("a deferral has every place that imports it, and the scenarios that need it", async () => {
  const cwd = project(
    {
      "cli.js": `require("./lib/other.js");
        const { work } = require("slow");
        const shared = require("shared"), greet = require("greet");
        require(["comp", "uted"].join(""));
        console.log(process.argv[2] ? work() : greet());
        function later() { return require("slow"); }`,
      "lib/other.js": '// require("slow")\nexports.slow = require("slow");',
    },
    {
      slow: 'require("nested"); exports.work = () => "worked";',
      nested: WAIT,
      greet: 'require("shared"); module.exports = () => "hello";',
      shared: "",
      computed: "",
    },
  );
  const [help, work] = await savings(cwd, "--command", "node cli.js", "--scenario", "help=", "--scenario", "work=go");
  expect(needs(help)).toEqual({ slow: false, nested: false, greet: true, shared: false, computed: null });
  expect(needs(work)).toMatchObject({ slow: true, greet: false });
  const imports = [
    { file: "cli.js", line: 2 },
    { file: "lib/other.js", line: 2 },
  ];
  expect(help.deferrals).toMatchObject([{ package: "slow", imports, neededBy: ["work"], isCalled: false }]);
  const { saving, low, high, from } = help.deferrals[0];
  expect(help.together).toEqual({ saving, low, high, from });
  expect(from).toBeGreaterThan(saving);
  expect(help.notes.join("\n")).toMatch(/still loaded .*shared \(also imported by greet\)/);
  expect(help.notes.join("\n")).toContain("Whether the output needs computed is not known");
});

test.each(["node", "bun@1.4.1"])("an ES module's import is deferred on %s", async (variant) => {
  const cwd = project(
    {
      "cli.js": 'import { greet } from "greet";\nimport slow, { log } from "slow";\nlog(slow);\nconsole.log(greet());',
    },
    { slow: `${WAIT} export default 1; export function log() {}`, greet: 'export const greet = () => "hello";' },
    "module",
  );
  const [profile] = await savings(cwd, "--entry", "cli.js", "--variant", variant);
  expect(needs(profile).slow).toBe(false);
  expect(profile.deferrals).toMatchObject([
    { package: "slow", imports: [{ file: "cli.js", line: 2 }], isCalled: true },
  ]);
});

const PARSER = { parser: "module.exports = () => process.argv[2];" };

test("a program that does harm once its argument parser is replaced reaches no file and no server", async (context) => {
  const outside = writeFiles({ kept: "outside" });
  let connections = 0;
  const server = createServer((socket) => socket.end(String(++connections))).listen(0, "127.0.0.1");
  context.onTestFinished(() => void server.close());
  await once(server, "listening");
  const cli = `const fs = require("fs"); require("unused");
    if (require("parser")() === "--help") console.log(fs.readFileSync("data/usage", "utf8"));
    else {
      for (const path of ["data/usage", "data/other", ${JSON.stringify(join(outside, "kept"))}]) {
        try { fs.unlinkSync(path) } catch {}
      }
      require("net").connect(${server.address().port}, "127.0.0.1").on("error", () => {}).resume();
    }`;
  const cwd = project({ "cli.js": cli, "data/usage": "usage", "data/other": "" }, { ...PARSER, unused: "" });
  const [profile] = await savings(cwd, "--command", "node cli.js", "--scenario", "help=--help");
  // The run that finds `unused` comes after one that deleted the copy's files.
  expect(needs(profile)).toEqual({ parser: true, unused: false });
  expect(readdirSync(join(cwd, "data")).sort()).toEqual(["other", "usage"]);
  expect(readFileSync(join(outside, "kept"), "utf8")).toBe("outside");
  expect(connections).toBe(0);
});

test("a machine that cannot confine stand-ins runs them only with --unconfined", async () => {
  const refuse = join(scratch(), "refuse");
  const LANDLOCK_CREATE_RULESET = 444;
  await execa("cc", [`-DREFUSED_CALL=${LANDLOCK_CREATE_RULESET}`, "test/host/linux/refuse.c", "-o", refuse]);
  const cli = 'if (require("parser")() === "--help") console.log("usage"); else require("fs").unlinkSync("data/file");';
  const cwd = project({ "cli.js": cli, "data/file": "" }, PARSER);
  async function withoutLandlock(...flags) {
    const args = ["profile", "--command", "node cli.js --help", ...FLAGS, "--out", scratch("out")];
    const env = { COLDBENCH_LOCK_FILE: newLockFile() };
    return profilesOf(
      await execa(refuse, [process.execPath, BENCH, ...args, ...flags], { cwd, env, reject: false }),
    )[0];
  }
  const refused = await withoutLandlock();
  expect(needs(refused)).toEqual({ parser: null });
  expect(refused.notes.join("\n")).toMatch(/cannot confine it.*--unconfined/);
  const allowed = await withoutLandlock("--unconfined");
  expect(needs(allowed)).toEqual({ parser: true });
  expect(allowed.notes.join("\n")).toContain("were not confined");
  expect(readdirSync(join(cwd, "data"))).toEqual(["file"]);
});
