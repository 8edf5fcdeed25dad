import { isOfFailedScenario } from "../../harness/model/expectation.js";
import type { Result } from "../../harness/model/result.js";
import { viewFixture } from "../comparison/fixture-view.js";
import { bearsOnChoice } from "../recommendation/caveats.js";
import { recommendationBlocks } from "../recommendation.js";
import { type Answer, type Passage, passagesOf } from "./answer.js";
import { cachePairs, cachePassage } from "./cache-phases.js";
import { problemsOf } from "./problems.js";
import { notesOf, warningsOf } from "./trust.js";
import { type VariantPassage, variantPassages } from "./variants.js";

/** What the run was made to find out comes first, then what got worse. */
const rankOf = ({ isCompiledAhead, leadsWithLoss }: VariantPassage): number =>
  isCompiledAhead ? 0 : leadsWithLoss ? 1 : 2;

function findingsOf(result: Result): Passage[] {
  if (result.measurements.every(({ value }) => value === null))
    return [{ lead: "No figures were measured.", items: [] }];
  const recommendations: Passage[] = [];
  const caches: Passage[] = [];
  const variants: VariantPassage[] = [];
  for (const fixture of result.fixtures) {
    const view = viewFixture(result, fixture, "wide");
    const scoped = (passage: Passage) => ({ ...passage, scope: { ...passage.scope, fixture: fixture.name } });
    const recommended = passagesOf(recommendationBlocks(result, { fixture: fixture.name }));
    recommendations.push(...recommended.map(scoped));
    if (recommended.length > 0) continue;
    const ofCaches = cachePairs(view).map((pair) => cachePassage(view, pair));
    // Where only phases were timed, a cache's passage has said all that its variant's would.
    const own = variantPassages(result, view).filter(
      ({ items }) => !ofCaches.some((cache) => cache.items.length > 0 && cache.items.join() === items.join()),
    );
    caches.push(...ofCaches.map(scoped));
    variants.push(...own.map(scoped));
  }
  return [...recommendations, ...caches, ...variants.sort((a, b) => rankOf(a) - rankOf(b))];
}

/** What changed, by how much, why and how surely. It takes a result that has been through `withVerdicts`. */
export function answerOf(result: Result): Answer {
  const findings = findingsOf(result);
  // A recommendation passes on the warnings about its own build.
  const passedOn = result.plan.sweep ? findings.map(({ lead }) => lead) : [];
  const isPassedOn = (warning: string) => passedOn.some((item) => item.endsWith(warning.replace(/^.*?\): /, ": ")));
  const own = result.warnings.filter(
    (warning) => !result.plan.sweep || (bearsOnChoice(warning) && !isPassedOn(warning)),
  );
  const warnings = warningsOf({ ...result, warnings: own.filter((warning) => !isOfFailedScenario(warning)) });
  return { ...problemsOf(result), findings, warnings, notes: notesOf(result) };
}
