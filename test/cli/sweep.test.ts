import { expect, test } from "vitest";
import { writeFiles } from "../support/bun.js";
import { benchRun } from "../support/cli.js";

test("a sweep of a configured program goes on past a mode that fails, and leaves out those that the release lacks", async () => {
  const cwd = writeFiles({
    // Top-level await cannot be built as CommonJS.
    "src/main.ts": "const text: string = await Bun.stdin.text(); console.log(text.toUpperCase(), process.env.WHO);",
    "bench.config.json": `{ // comments are fine
      "programs": { "shout": { "entry": "src/main.ts", "scenarios": { "a": { "stdin": "hi", "env": { "WHO": "a secret" } } } } } }`,
  });
  const { exitCode, stdout, stderr, result } = await benchRun(["--sweep", "--variant", "bun@1.4.0", "--rounds", "2"], {
    cwd,
  });
  expect(exitCode).toBe(0);
  expect(result.failures).toMatchObject([{ variant: "bun@1.4.0:cjs", kind: "build-failed" }]);
  expect(stderr).toMatch(/Leaving out bun@1.4.0:aot/);
  expect(stdout).toMatch(/The smallest: .*\n {4}bun build --compile .*\.\/main\.ts --outfile=app/s);
  expect(stdout).toMatch(/The fastest: no winner/);
  expect(JSON.stringify(result)).not.toContain("a secret");
});
