import { expect, test } from "vitest";
import { writeFiles } from "../support/bun.js";
import { benchRun } from "../support/cli.js";

test("each variant is held to its own source, run with its flags and variables", async () => {
  const cwd = writeFiles({
    "main.js": 'console.log([process.env.NODE_ENV, typeof DEBUG === "undefined" ? "plain" : DEBUG]);',
    "bench.config.json": JSON.stringify({
      programs: { app: { entry: "main.js", scenarios: { live: { env: { NODE_ENV: "production" } } } } },
      variants: {
        shipped: { engine: "bun@1.4.1", flags: ["--define", "DEBUG=false"], env: { NODE_ENV: "production" } },
      },
    }),
  });
  const variants = ["node", "node:sea", "shipped"].flatMap((variant) => ["--variant", variant]);
  const { exitCode, result } = await benchRun([...variants, "--metrics", "size.total"], { cwd });
  expect({ exitCode, failures: result.failures }).toEqual({ exitCode: 0, failures: [] });
  expect(result.warnings).toEqual([expect.stringMatching(/^shipped .*prints something else/)]);
});
