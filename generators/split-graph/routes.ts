import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Fixture, type FixtureFamily, FixtureLimitError } from "../fixture.js";
import { type GraphParameters, planGraph } from "./graph.js";
import { ENTRY, graphSources } from "./sources.js";

const MAX_ROUTES = 2000;
const IMPORTS_PER_ROUTE = 40;

export function splitGraphFixture(name: string, parameters: GraphParameters): Fixture {
  return {
    name,
    entry: ENTRY,
    moduleFormat: "esm",
    scenarios: ["startup", "all-routes"].map((scenario) => ({ name: scenario, args: [scenario] })),
    footprint: { sourceBytes: 25_000 * parameters.routes },
    async write(folder) {
      const sources = graphSources(planGraph(parameters));
      await mkdir(join(folder, "shared"));
      await mkdir(join(folder, "routes"));
      for (const [path, source] of sources) await writeFile(join(folder, path), source);
    },
  };
}

export function routesParameters(routes: number): GraphParameters {
  return {
    seed: 1,
    routes,
    // The line through 300 modules at 40 routes and 600 at 100, but no more than the routes can reach.
    sharedModules: Math.min(100 + 5 * routes, IMPORTS_PER_ROUTE * routes),
    importsPerRoute: IMPORTS_PER_ROUTE,
    exportsPerModule: 6,
  };
}

function example(routes: number): { name: string; description: string } {
  const { sharedModules, importsPerRoute } = routesParameters(routes);
  const description = `${routes} lazy routes, each importing ${importsPerRoute} of ${sharedModules} shared modules`;
  return { name: `routes-${routes}`, description };
}

export const routesFamily: FixtureFamily = {
  pattern: `routes-N (N from 1 to ${MAX_ROUTES})`,
  examples: [example(40), example(100)],
  resolve(name) {
    const digits = /^routes-(\d+)$/i.exec(name)?.[1];
    if (digits === undefined) return undefined;
    const routes = Number(digits);
    if (routes < 1 || routes > MAX_ROUTES) {
      throw new FixtureLimitError(`There is no fixture ${name}. Choose routes-N with N from 1 to ${MAX_ROUTES}.`);
    }
    return splitGraphFixture(`routes-${routes}`, routesParameters(routes));
  },
};
