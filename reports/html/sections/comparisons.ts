import type { Result } from "../../../harness/model/result.js";
import { viewFixture } from "../../comparison/fixture-view.js";
import { groupOf } from "../../comparison/rows.js";
import { type Finding, findingsOf, HEADLINES, shownRows } from "../../summary/findings.js";
import { type Item, lazyChart, type Section, text } from "../content.js";
import type { VariantScales } from "../look.js";
import { ratioChart } from "./ratio-chart.js";

/** With more comparisons than this, the section opens on the headline metrics. */
const SHOWN_AT_ONCE = 80;

const HOW_TO_READ =
  "Each mark shows how far a variant lies from its reference: left of the line is less, on a logarithmic axis. A bar " +
  "is the interval in which the true change likely lies. The grey band is the noise: the same interval for the " +
  "control, a copy of the reference. Dimmed rows are unsure or have no verdict. A change from or to zero has no " +
  "mark. Point at or tap a metric's name for its meaning, and a mark for its figures.";

const isHeadline = ({ row }: Finding): boolean => HEADLINES.has(row.metric);

export function comparisonsSection(result: Result, scales: VariantScales): Section {
  const groups = result.fixtures.flatMap((fixture) => {
    const view = viewFixture(result, fixture, "wide");
    const all = shownRows(view).flatMap(findingsOf);
    return view.scenarios.map((scenario) => ({
      scope: { fixture: fixture.name, scenario },
      findings: all.filter(({ row }) => row.scenario === scenario),
    }));
  });
  const chartsOf = (isWanted: (finding: Finding) => boolean) =>
    groups.flatMap(({ scope, findings }): Item[] => {
      const wanted = findings.filter(isWanted);
      // Pages by region change a hundredfold, and on their axis the intervals of times would vanish.
      const byRegion = wanted.filter(({ row }) => groupOf(row) === "pages");
      const pages = byRegion.every(isHeadline) ? [] : byRegion;
      const place = `${scope.fixture}, ${scope.scenario ?? "the artifact"}`;
      const parts = [
        { name: place, own: wanted.filter((finding) => !pages.includes(finding)) },
        { name: `${place}, pages`, own: pages },
      ];
      return parts
        .filter(({ own }) => own.length > 0)
        .map(({ name, own }) => {
          const references = [...new Set(own.map(({ comparison }) => comparison.reference))].join(" or ");
          return lazyChart({ title: `${name}: against ${references}`, scope }, () => ratioChart(own, scales));
        });
    });

  const all = groups.flatMap(({ findings }) => findings);
  const headlines = all.filter(isHeadline).length;
  const guide = text(all.length > 0 ? [{ kind: "paragraph", text: HOW_TO_READ }] : []);
  const everything = chartsOf(() => true);
  if (all.length <= SHOWN_AT_ONCE || headlines === 0 || headlines === all.length) {
    return { title: "Comparisons", items: [...guide, ...everything] };
  }
  const options = [
    { value: "main", label: `Main metrics (${headlines} of ${all.length})`, items: chartsOf(isHeadline) },
    { value: "all", label: `Every comparison (${all.length})`, items: everything },
  ];
  return { title: "Comparisons", items: [...guide, { kind: "choice", key: "comparisons", label: "Show", options }] };
}
