import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { findFixture } from "../../generators/index.js";
import { planGraph } from "../../generators/split-graph/graph.js";
import { graphSources } from "../../generators/split-graph/sources.js";
import { bunPath, compile, QUIET, scratch, writeFiles } from "../support/bun.js";

async function written(name) {
  const fixture = findFixture(name);
  const folder = scratch(name);
  await fixture.write(folder);
  return { ...fixture, folder };
}

const unbundled = async (folder, args) =>
  (await execa(process.execPath, ["entry.mjs", ...args], { cwd: folder })).stdout;

test.each([
  ["1.4.0", ["--splitting", "--format=esm"]],
  ["1.4.1", ["--splitting", "--format=esm", "--minify"]],
  ["1.4.1", ["--format=cjs"]],
])("Bun %s %j prints what the source prints under Node", async (version, flags) => {
  const { folder, entry, scenarios } = await written("routes-5");
  const executable = await compile(version, folder, ["--bytecode", ...flags, entry]);
  expect(scenarios.map(({ name }) => name)).toEqual(["startup", "all-routes"]);
  for (const { name, args } of scenarios) {
    const expected = await unbundled(folder, args);
    expect(expected).toMatch(new RegExp(`^${name} [0-9a-f]{8}$`));
    expect((await execa(executable, args, { env: QUIET })).stdout).toBe(expected);
  }
});

test("an unknown scenario fails", async () => {
  const { folder } = await written("routes-1");
  await expect(unbundled(folder, ["all"])).rejects.toMatchObject({ exitCode: 2 });
});

test("a change to any imported name changes the checksum", async () => {
  const graph = planGraph({ seed: 1, routes: 2, sharedModules: 4, importsPerRoute: 2, exportsPerModule: 3 });
  const checksum = () => unbundled(writeFiles(Object.fromEntries(graphSources(graph))), ["all-routes"]);
  const imported = new Set(
    [...graph.shared, ...graph.routes].flatMap(({ imports }) => imports.flatMap(({ names }) => names)),
  );
  expect(new Set([...imported].map(({ kind }) => kind)).size).toBe(3);
  const original = await checksum();
  for (const exported of imported) {
    exported.constant++;
    expect(await checksum()).not.toBe(original);
    exported.constant--;
  }
});

test("routes-100 has about 17,700 import and export names once bundled", async () => {
  const { folder, entry } = await written("routes-100");
  const out = scratch("chunks");
  const flags = ["--splitting", "--format=esm", `--outdir=${out}`];
  await execa(await bunPath("1.4.1"), ["build", ...flags, entry], { cwd: folder, env: QUIET });
  const names = readdirSync(out)
    .flatMap((chunk) => [...readFileSync(join(out, chunk), "utf8").matchAll(/^(?:import|export)\s*\{([^}]*)\}/gm)])
    .flatMap(([, list]) => list.split(",").filter((name) => name.trim() !== ""));
  expect(Math.abs(names.length / 17_700 - 1)).toBeLessThan(0.02);
});
