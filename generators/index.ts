import { bundleFamily } from "./bundle/family.js";
import type { Fixture, FixtureFamily } from "./fixture.js";
import { helloFamily } from "./hello.js";
import { librariesFamily } from "./libraries/family.js";
import { routesFamily } from "./split-graph/routes.js";
import { typedAppFamily } from "./typed-app/family.js";

export const FIXTURE_FAMILIES: readonly FixtureFamily[] = [
  helloFamily,
  routesFamily,
  bundleFamily,
  librariesFamily,
  typedAppFamily,
];

/** Undefined for an unknown name. Throws `FixtureLimitError` for a member of a family beyond its limits. */
export function findFixture(name: string): Fixture | undefined {
  return FIXTURE_FAMILIES.map((family) => family.resolve(name)).find((fixture) => fixture !== undefined);
}
