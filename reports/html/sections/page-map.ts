import type { Result } from "../../../harness/results/schema.js";
import type { Section } from "../content.js";
import type { VariantScales } from "../look.js";
export const pageMapSection = (_result: Result, _scales: VariantScales): Section => ({ title: "pageMap", items: [] });
