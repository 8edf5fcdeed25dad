import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { recommend } from "../../harness/index.js";
import { instructionsFor } from "../../reports/recommendation/instructions.js";
import { QUIET, scratch, writeFiles } from "../support/bun.js";
import { bench, benchRun } from "../support/cli.js";

/** As a terminal shows it, indented. */
const paste = (command, cwd) => execa("sh", { cwd, input: `${command.replace(/^/gm, "    ")}\n`, env: QUIET });

test("a sweep of a configured program goes on past a mode that fails, and its command builds a program that runs", async () => {
  const cwd = writeFiles({
    // Top-level await cannot be built as CommonJS.
    "it's $src/main.ts":
      "const text: string = await Bun.stdin.text(); console.log(text.toUpperCase(), process.env.WHO);",
    "app/keep.txt": "",
    "bench.config.json": `{ // comments are fine
      "budgets": { "size.total": "1 kB", "wall.warm": "+1%" },
      "programs": { "shout": { "entry": "it's $src/main.ts", "scenarios": { "a": { "stdin": "hi", "env": { "WHO": "a secret" } } } } } }`,
  });
  const { exitCode, stdout, stderr, result, out } = await benchRun(
    ["--sweep", "--variant", "bun@1.4.0", "--rounds", "2", "--prefer", "size"],
    { cwd },
  );
  expect(exitCode).toBe(0);
  expect(result.failures).toMatchObject([{ variant: "bun@1.4.0:cjs", kind: "build-failed" }]);
  expect(stderr).toMatch(/Leaving out bun@1.4.0:aot/);
  expect(stdout).toMatch(/The smallest: .*\n {4}bun build --compile .*\.\/main\.ts --outfile=app/s);
  expect(stdout).toMatch(/The fastest: no winner/);
  expect(JSON.stringify(result)).not.toContain("a secret");

  // The config's ceiling fails nothing, but leaves no build. One on the command line replaces it.
  expect(await recommend(result)).toMatchObject([{ variant: null, prefer: "size" }]);
  const report = await bench(["report", out, "--budget", "size.total=1GB", "--format", "json"]);
  const [{ variant, instructions }] = JSON.parse(report.stdout).recommendations;
  expect(variant).toBe("bun@1.4.0");
  await paste(instructions.command, cwd);
  const built = join(cwd, instructions.output);
  expect((await execa(built, { input: "hi", env: { WHO: "you" } })).stdout).toBe("HI you");
  expect(instructions.output).toBe("app-2");
});

test("the commands of builds with several steps work when pasted, from a result that has no build settings", async () => {
  // Without an extension, as a package's command often is.
  const files = {
    "my cli": 'console.log(require("./word.js"), process.argv[2]);',
    "word.js": 'module.exports = "hello";',
  };
  const cwd = writeFiles(files);
  const variants = ["bun@1.4.3:order", "node:sea,snapshot"];
  const { result } = await benchRun(
    ["--entry", "my cli", "--scenario", "a='x y'", "--metrics", "size.total"].concat(
      variants.flatMap((variant) => ["--variant", variant]),
    ),
    { cwd },
  );
  expect(result.failures).toEqual([]);
  for (const variant of variants) {
    const folder = writeFiles(files);
    await paste(instructionsFor(result, "my cli", variant).command, folder);
    expect((await execa(join(folder, "app"), ["you"])).stdout).toBe("hello you");
  }
});

test("bench generate writes a fixture's sources, and never over other files", async () => {
  const folder = join(scratch(), "hello");
  const { stderr } = await bench(["generate", "hello", folder]);
  const entry = /starts from (.*)\.$/m.exec(stderr)[1];
  expect([dirname(entry), existsSync(entry)]).toEqual([folder, true]);
  expect(await bench(["generate", "hello", folder])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("is in use"),
  });
});
