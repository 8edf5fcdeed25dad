import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { execaSync } from "execa";
import { create } from "tar";
import { expect, test } from "vitest";
import { bunPath, scratch, writeFiles } from "../support/bun.js";
import { bench, benchRun, rowOf } from "../support/cli.js";
import { commit, git, repository } from "../support/repository.js";

const SIZES = ["--entry", "app.js", "--against", "HEAD~1", "--metrics", "size.total,size.payload,size.source"];
const PAST = "bun@1.4.1 at HEAD~1";
const packageBytes = ({ artifacts }, variant, name) => rowOf(rowOf(artifacts, { variant }).packages, { name }).bytes;

test("a commit that adds a large dependency fails and names it, and one that changes a comment passes", async () => {
  const cwd = repository({ "package.json": "{}", ".gitattributes": "* export-ignore", "app.js": "console.log(1);" });
  cpSync(resolve("node_modules/zod"), join(cwd, "node_modules/zod"), { recursive: true });
  const source = 'import * as z from "zod"; console.log(Object.keys(z).length);';
  commit(cwd, { "package.json": '{"dependencies":{"zod":"4"}}', "app.js": source });
  const grown = await benchRun(SIZES, { cwd });
  expect(grown.exitCode).toBe(1);
  expect(grown.stdout).toMatch(/Gate failed[\s\S]*zod/);

  commit(cwd, { "app.js": `// A comment.\n${source}` });
  const hook = join(cwd, ".git/hooks/post-index-change");
  const state = () => [
    git(cwd, "--no-optional-locks", "status", "-s", "--ignored"),
    git(cwd, "worktree", "list"),
    git(cwd, "show-ref"),
    readFileSync(join(cwd, ".git/index")),
  ];
  writeFiles({ ".git/hooks/post-index-change": `#!/bin/sh\ntouch "$0.ran"` }, cwd);
  execaSync("chmod", ["+x", hook]);
  const before = state();
  const { exitCode, result } = await benchRun(SIZES, { cwd });
  expect(exitCode).toBe(0);
  expect(result.fixtures[0].variants).toEqual([PAST, "bun@1.4.1"]);
  expect(packageBytes(result, PAST, "zod") / packageBytes(result, "bun@1.4.1", "zod")).toBeCloseTo(1, 2);
  expect(state()).toEqual(before);
  expect(existsSync(`${hook}.ran`)).toBe(false);
});

test.each(["npm", "bun"])("each side gets its own version of a dependency from the lockfile of %s", async (tool) => {
  const cwd = repository({ "app.js": 'import text from "dep"; console.log(text);' });
  for (const [version, bytes] of [
    ["1.0.0", 50_000],
    ["2.0.0", 100],
  ]) {
    const scripts = { postinstall: "exit 1" };
    const files = {
      "package/package.json": JSON.stringify({ name: "dep", version, scripts }),
      "package/index.js": `module.exports = "${"x".repeat(bytes)}";`,
    };
    create({ sync: true, gzip: true, cwd: writeFiles(files), file: join(cwd, `dep-${version}.tgz`) }, ["package"]);
    writeFiles({ "package.json": JSON.stringify({ dependencies: { dep: `file:./dep-${version}.tgz` } }) }, cwd);
    const [executable, ...flags] = tool === "bun" ? [await bunPath("1.4.1")] : ["npm", "--offline", "--no-audit"];
    execaSync(executable, ["install", "--ignore-scripts", ...flags], { cwd, env: { DO_NOT_TRACK: "1" } });
    commit(cwd, {});
  }
  const { exitCode, result } = await benchRun(SIZES, { cwd });
  expect(exitCode).toBe(0);
  expect(packageBytes(result, PAST, "dep")).toBeGreaterThan(50_000);
  expect(packageBytes(result, "bun@1.4.1", "dep")).toBeLessThan(5_000);
});

test("a workspace link leads to the past, which is timed beside each variant", async () => {
  const config = { programs: { app: { entry: "app/main.js", scenarios: { run: { expect: { stdout: "new\n" } } } } } };
  const cwd = repository({
    "bench.config.json": JSON.stringify(config),
    "package.json": '{"workspaces":["app","lib"]}',
    "app/package.json": '{"name":"app","dependencies":{"lib":"*"}}',
    "app/main.js": 'import "lib";',
    "lib/package.json": '{"name":"lib"}',
    "lib/index.js": 'Bun.sleepSync(150); console.log("old");',
    "node_modules/.keep": "",
  });
  symlinkSync(join(cwd, "lib"), join(cwd, "node_modules/lib"));
  writeFiles({ "lib/index.js": 'console.log("new");' }, cwd);
  const variants = ["--variant", "bun@1.4.0", "--name", "a", "--variant", "bun@1.4.1", "--name", "b"];
  const args = ["--against", "HEAD", ...variants, "--metrics", "wall.warm", "--rounds", "3"];
  const { result, stdout } = await benchRun(args, { cwd });
  expect(result.failures).toEqual([]);
  expect(rowOf(result.measurements, { variant: "b at HEAD" }).value).toBeGreaterThan(0.15);
  expect(rowOf(result.comparisons, { variant: "b" }).reference).toBe("b at HEAD");
  expect(stdout).toContain("b is compared with b at HEAD");
});

test("a submodule is taken at its own past commit, and a deep work tree is not growth", async () => {
  const library = repository({ "index.js": "console.log(__dirname.length > 0);" });
  const deep = join(writeFiles({ [`${"deep/".repeat(40)}app.js`]: 'require("./lib");' }), "deep/".repeat(40));
  const cwd = repository({}, deep);
  git(cwd, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "lib");
  commit(cwd, {});
  commit(join(cwd, "lib"), { "index.js": "console.log(__dirname.length > 0, 12345);" });
  commit(cwd, {});
  const { result } = await benchRun(SIZES, { cwd });
  expect(rowOf(result.comparisons, { metric: "size.source" }).difference).toBe(", 12345".length);
});

test("what cannot be compared is refused with the remedy", async () => {
  const cwd = commit(repository({}), { "app.js": "" });
  const shallow = scratch();
  git(shallow, "clone", "-q", "--depth=1", `file://${cwd}`, ".");
  for (const [args, folder, message] of [
    [["--fixture", "hello", "--against", "HEAD"], cwd, /--entry FILE/],
    [[...SIZES, "--sweep"], cwd, /--variant/],
    [["--entry", "app.js", "--against=--all"], cwd, /takes a commit/],
    [SIZES, cwd, /has no app\.js/],
    [SIZES, shallow, /fetch-depth: 0/],
    [SIZES, writeFiles({ "app.js": "" }), /needs a git repository/],
  ]) {
    const env = { GIT_CEILING_DIRECTORIES: resolve(folder, "..") };
    const run = await bench(["run", ...args, "--out", scratch()], { cwd: folder, env });
    expect(run).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
  }
});

test("the config's variants are gated, each against what it was at that commit", async () => {
  const config = (engine) => ({ "bench.config.json": JSON.stringify({ variants: { shipped: { engine } } }) });
  const cwd = commit(repository({ "app.js": "console.log(1);", ...config("bun@1.4.1") }), config("bun@1.4.3"));
  const { exitCode, stdout } = await benchRun(SIZES.with(-1, "size.total"), { cwd });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/Regions that grew: runtime\.text/);
});
