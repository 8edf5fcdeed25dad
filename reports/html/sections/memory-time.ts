import type { Result } from "../../../harness/results/schema.js";
import type { Section } from "../content.js";
import type { VariantScales } from "../look.js";
export const memorySection = (_result: Result, _scales: VariantScales): Section => ({ title: "memory", items: [] });
export const timeSection = (_result: Result, _scales: VariantScales): Section => ({ title: "time", items: [] });
