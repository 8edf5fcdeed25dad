import type { Result } from "../../../harness/results/schema.js";
import type { Section } from "../content.js";
import type { VariantScales } from "../look.js";
export const sizeSection = (_result: Result, _scales: VariantScales): Section => ({ title: "size", items: [] });
