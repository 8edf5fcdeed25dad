import type { Result } from "../../../harness/results/schema.js";
import type { Section } from "../content.js";
import type { VariantScales } from "../look.js";
export const summarySection = (_result: Result, _scales: VariantScales): Section => ({ title: "summary", items: [] });
export const comparisonsSection = (_result: Result, _scales: VariantScales): Section => ({
  title: "comparisons",
  items: [],
});
export const sweepSection = (_result: Result, _scales: VariantScales): Section => ({ title: "sweep", items: [] });
