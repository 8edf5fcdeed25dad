// A new family draws its choices from `Random` and its names from `Identifiers`, and pins its output's hash in a test,
// because results are compared only where their fixtures' hashes agree. For another shape of routes-N, call
// `splitGraphFixture` with other parameters.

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
