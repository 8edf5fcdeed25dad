import type { Result } from "../../../harness/results/schema.js";
import type { Section } from "../content.js";
import type { VariantScales } from "../look.js";
export const depthSection = (_result: Result, _scales: VariantScales): Section => ({ title: "depth", items: [] });
export const phasesSection = (_result: Result, _scales: VariantScales): Section => ({ title: "phases", items: [] });
