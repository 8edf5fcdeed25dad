import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { FixtureLimitError } from "../../generators/fixture.js";
import { FIXTURE_FAMILIES, findFixture } from "../../generators/index.js";
import { planGraph } from "../../generators/split-graph/graph.js";
import { routesParameters } from "../../generators/split-graph/routes.js";
import { graphSources } from "../../generators/split-graph/sources.js";

const hashOf = (parameters) =>
  createHash("sha256")
    .update(JSON.stringify([...graphSources(planGraph(parameters))]))
    .digest("hex");

// Stored results are matched by their fixture's hash, so a change here retires every baseline.
test("a seed always gives the same bytes", () => {
  expect(hashOf(routesParameters(100))).toMatchInlineSnapshot(
    `"5285d20e98c996407a0d0b823a51719f658db084af830fa7b033a2c2858c1872"`,
  );
  expect(hashOf({ ...routesParameters(100), seed: 2 })).not.toBe(hashOf(routesParameters(100)));
});

test.each([
  [1, 40],
  [3, 115],
  [40, 300],
  [100, 600],
  [2000, 10_100],
])("routes-%i reaches all of its %i shared modules, 40 from each route", (count, sharedModules) => {
  const { routes, shared } = planGraph(routesParameters(count));
  const imported = routes.map(({ imports }) => imports.map(({ file }) => file));
  expect(imported.map((files) => new Set(files).size)).toEqual(Array(count).fill(40));
  expect(new Set(imported.flat()).size).toBe(sharedModules);
  expect(shared.filter(({ imports }) => imports.length > 0)).toHaveLength(sharedModules - 1);
});

test("every import is used, and every name is declared once", () => {
  const graph = planGraph(routesParameters(40));
  const sources = graphSources(graph);
  const modules = [
    ...graph.shared.map((module) => [module, "shared"]),
    ...graph.routes.map((module) => [module, "routes"]),
  ];
  for (const [{ file, imports }, folder] of modules) {
    const used = sources.get(`${folder}/${file}`).match(/^ *sum = .*/gm) ?? [];
    const names = imports.flatMap((from) => from.names.map(({ name }) => expect.stringContaining(name)));
    expect(used).toEqual(names);
  }
  const names = graph.shared.flatMap(({ exports }) => exports.map(({ name }) => name));
  expect(new Set(names).size).toBe(names.length);
  expect(new Set(names.map((name) => name.length)).size).toBeGreaterThan(20);
});

test("a graph that cannot exist is refused", () => {
  expect(() => planGraph({ ...routesParameters(1), sharedModules: 39 })).toThrow("40 of only 39");
  expect(() => planGraph({ ...routesParameters(1), exportsPerModule: 0 })).toThrow("at least 1");
});

test("names resolve within the stated limits", () => {
  for (const { name } of FIXTURE_FAMILIES.flatMap(({ examples }) => examples))
    expect(findFixture(name).name).toBe(name);
  expect(findFixture("Routes-07").name).toBe("routes-7");
  for (const name of ["routes", "routes-1.5", "routes--1", "route-40"]) expect(findFixture(name)).toBeUndefined();
  for (const name of ["routes-0", "routes-2001"]) expect(() => findFixture(name)).toThrow(FixtureLimitError);
});
