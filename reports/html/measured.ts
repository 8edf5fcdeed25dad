import type { Scope } from "../blocks.js";

export interface Figure {
  fixture: string;
  scenario: string | null;
  variant: string;
  metric: string;
}

/** What there are figures for, as few scopes. A figure of the build goes with every scenario of its fixture. */
export function measuredScopes(figures: readonly Figure[]): Scope[] {
  const scenarios = new Map<string, Set<string>>();
  const groups = new Map<string, Omit<Figure, "metric"> & { metric: Set<string> }>();
  for (const { fixture, scenario, variant, metric } of figures) {
    if (scenario !== null) scenarios.set(fixture, (scenarios.get(fixture) ?? new Set<string>()).add(scenario));
    const key = JSON.stringify([fixture, scenario, variant]);
    const group = groups.get(key) ?? { fixture, scenario, variant, metric: new Set<string>() };
    groups.set(key, group);
    group.metric.add(metric);
  }
  return [...groups.values()].map(({ fixture, scenario, variant, metric }) => {
    const own = scenarios.get(fixture);
    return { fixture, scenario: scenario ?? (own && [...own]), variant, metric: [...metric] };
  });
}
