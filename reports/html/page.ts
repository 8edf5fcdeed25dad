import { withVerdicts } from "../../harness/compare/rows.js";
import type { Result } from "../../harness/model/result.js";
import { machineLine } from "../comparison/setup.js";
import { toCsv } from "../exports/csv.js";
import { type Page, RESULT_FILE } from "./content.js";
import { renderDocument } from "./document.js";
import { variantScales, variantsOf } from "./look.js";
import { jsonInParts } from "./pack.js";
import { SECTIONS } from "./sections/index.js";

const distinct = (names: readonly string[]): string[] => [...new Set(names)];

export function pageOf(stored: Result): Page {
  const result = withVerdicts(stored);
  const { fixtures, measurements } = result;
  const variant = variantsOf(result);
  const metrics = distinct(measurements.map(({ metric }) => metric));
  const families = metrics.map((metric) => metric.replace(/\..*/, ""));
  const names = fixtures.map(({ name }) => name);
  const scales = variantScales(variant);
  return {
    title: `coldbench: ${(result.plan.suites.length > 0 ? result.plan.suites : names).join(", ")}`,
    subtitle: `${result.createdAt.slice(0, 16).replace("T", " ")} UTC. ${machineLine(result.machine)}`,
    filters: {
      fixture: names,
      scenario: distinct(fixtures.flatMap(({ scenarios }) => scenarios.map(({ name }) => name))),
      variant,
      metric: distinct([...families, ...metrics]).sort(),
    },
    figures: measurements,
    sections: SECTIONS.map((section) => section(result, scales)),
    downloads: [
      { name: RESULT_FILE, type: "application/json", text: jsonInParts(result) },
      { name: "result.csv", type: "text/csv", text: toCsv(result) },
    ],
  };
}

export const renderPage = (result: Result): Promise<string> => renderDocument(pageOf(result));
