import { copyFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { proveCompileCache } from "../../harness/engines/node/compile-cache.js";
import { nodeEngine } from "../../harness/engines/node/index.js";
import { parseVariant } from "../../harness/engines/variant.js";
import { bytesInMemory } from "../../harness/formats/byte-source.js";
import { inspectExecutable } from "../../harness/formats/inspect/inspection.js";
import { readLayout } from "../../harness/formats/layout.js";
import { runPlainly } from "../../harness/host/plain.js";
import { UsageError } from "../../harness/model/errors.js";
import { SILENT } from "../../harness/model/events.js";
import { scratch, writeFiles } from "../support/bun.js";
import { bench, benchRun, rowOf } from "../support/cli.js";
import { needs } from "../support/needs.js";

const SOURCES = {
  // Leaving at once hides Node's own warning about a refused cache.
  "main.mjs": 'import { word } from "./word.mjs";\nconsole.log(word, ...process.argv.slice(2));\nprocess.exit(0);\n',
  "word.mjs": 'export const word = "hello";\n',
};

const runIn = (folder, command) => runPlainly({ ...command, folder, timeoutSeconds: 120 });
const run = (command, amend) =>
  runIn("/", { ...command, environment: { ...command.environment, ...amend?.(command.environment) } });
const programOf = () => ({
  name: "hello",
  kind: "generated",
  root: writeFiles(SOURCES, scratch("é sources")),
  entry: "main.mjs",
  moduleFormat: "esm",
  files: Object.keys(SOURCES),
  shippedFiles: Object.keys(SOURCES),
  hash: "hello",
  scenarios: [{ name: "default", args: [] }],
});

async function recipeOf(text, program = programOf()) {
  const variant = parseVariant(text);
  return (await nodeEngine.obtain(variant.version, SILENT)).recipe(program, variant);
}

async function install(text, sources = {}) {
  const program = programOf();
  writeFiles(sources, program.root);
  const recipe = await recipeOf(text, program);
  const outputFolder = scratch("é artifact");
  const runScenario = (command) => run(command);
  const step = async (command) => {
    const { ending, stderr } = await runIn(program.root, command);
    expect(ending, stderr.toString()).toEqual({ kind: "exit", code: 0 });
  };
  await recipe.build({ outputFolder, scratchFolder: scratch(), step, runScenario });
  return { subject: await recipe.open(outputFolder, { runScenario }), folder: outputFolder };
}

test.for([
  ["node:snapshot", /Write node:sea,snapshot/],
  ["node:first-run", /Write node:compile-cache,first-run/],
  ["node:sea,compile-cache", /Choose sea or compile-cache/],
  ["node@newest", /not a version of Node/],
  ["node@./no/such/node", /no such file/],
  ["node@/bin/true", /does not answer as Node/],
])("%s is refused", async ([text, message]) => {
  const error = await recipeOf(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
});

test("without micromamba, the message says how to give a path", async () => {
  const env = { PATH: scratch(), COLDBENCH_CACHE_DIR: scratch() };
  const { exitCode, stderr } = await bench(["run", "--fixture", "routes-1", "--variant", "node@24"], { env });
  expect(stderr).toContain("node@./path");
  expect(exitCode).toBe(2);
});

describe("conda-forge's Node", { timeout: 600_000 }, () => {
  test("records its libnode, and cannot be a single executable", async (context) => {
    needs(context, "micromamba");
    expect((await nodeEngine.obtain("24", SILENT)).record.revision).toMatch(/^24\..*\+libnode\.[\da-f]{64}$/);
    await expect(recipeOf("node@24:sea")).rejects.toThrow(/cannot be made into a single executable/);
  });

  test("a compile cache is proven, and caught once the program has moved", async (context) => {
    needs(context, "micromamba");
    const { subject, folder } = await install("node@24:compile-cache");
    const { decodeTimer, ...sound } = await subject.proveCache(run);
    expect(sound).toMatchObject({ hits: 2, rejection: undefined });
    // Wide enough for any machine, but not for a wrong unit.
    expect(decodeTimer.read(await run(decodeTimer.command))).toSatisfy((seconds) => seconds > 1e-6 && seconds < 1);
    expect(subject.files.filter(({ ranges }) => ranges[0].name.startsWith("payload.bytecode"))).toHaveLength(2);

    const moved = join(scratch(), "moved");
    renameSync(folder, moved);
    const proof = await proveCompileCache(JSON.parse(JSON.stringify(subject.command).replaceAll(folder, moved)), run);
    expect(proof.hits).toBe(0);
    expect(proof.rejection).toMatch(/2 of 2 modules \(main\.mjs, word\.mjs\).*moved/);
  });

  test("a first run finds nothing, however often it is made", async (context) => {
    needs(context, "micromamba");
    const { subject } = await install("node@24:compile-cache,first-run");
    await run(subject.command);
    expect(await subject.proveCache(run)).toMatchObject({ hits: 0, rejection: undefined });
    await subject.reset();
    expect((await proveCompileCache(subject.command, run)).hits).toBe(0);
  });
});

describe("a single executable", { timeout: 300_000 }, () => {
  test("is explained and proven, and a damaged code cache is caught", async () => {
    const { subject } = await install("node:sea");
    expect(subject.isRewritten).toBe(false);
    expect(await subject.proveCache(run)).toMatchObject({ hits: 1 });
    const { executable } = subject.command;
    const bytes = readFileSync(executable);
    const { kind, regions, warnings } = inspectExecutable(bytes);
    expect({ kind, warnings }).toEqual({ kind: "node-sea", warnings: [] });
    expect(regions.reduce((sum, region) => sum + region.bytes, 0)).toBe(bytes.length);
    const { source, codeCache } = readLayout(bytesInMemory(bytes)).sea;
    expect(bytes.toString("utf8", source.start, source.end)).toContain('"hello"');

    // V8's version hash.
    writeFileSync(executable, bytes.fill(0, codeCache.start + 4, codeCache.start + 8));
    expect((await subject.proveCache(run)).rejection).toMatch(/refused the executable's code cache/);
    const damaged = join(scratch(), "damaged");
    copyFileSync(executable, damaged);
    const { exitCode, stdout, stderr, result } = await benchRun(["--command", damaged, "--metrics", "size.bytecode"]);
    expect(stdout + stderr).toMatch(/refused/);
    expect(exitCode).toBe(1);
    expect(rowOf(result.measurements, { metric: "size.bytecode" }).value).toBe(codeCache.end - codeCache.start);
  });

  test("is proven under the NODE_OPTIONS of each scenario, even where they silence Node's warning", async () => {
    const scenarios = {
      quiet: { env: { NODE_OPTIONS: "--no-warnings" } },
      jitless: { env: { NODE_OPTIONS: "--no-warnings --jitless" } },
    };
    const config = JSON.stringify({ programs: { app: { entry: "main.mjs", scenarios } } });
    const cwd = writeFiles({ ...SOURCES, "bench.config.json": config });
    const { exitCode, result } = await benchRun(["--variant", "node:sea", "--metrics", "cache.hits"], { cwd });
    expect(result.failures).toMatchObject([{ kind: "rejected-cache", scenario: "jitless" }]);
    expect(rowOf(result.measurements, { scenario: "quiet" }).value).toBe(1);
    expect(exitCode).toBe(1);
  });

  test("with a snapshot runs the program at each start, with that start's arguments", async () => {
    const { subject } = await install("node:sea,snapshot", {
      "word.mjs": 'export const word = "hello";\nglobalThis.load = (name) => import(name);\n',
    });
    expect(subject.isRewritten).toBe(true);
    expect((await run({ ...subject.command, args: ["there"] })).stdout.toString()).toBe("hello there\n");
    expect(subject.files[0].ranges.map(({ name }) => name)).toContain("payload.snapshot");
    expect(subject.unknownParts.bytecode.message).toMatch(/one heap/);
  });
});
