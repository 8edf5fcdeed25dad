// What a page is made of. Sections describe it, markup.ts writes it, and client/ brings it to life.
import type { TopLevelSpec } from "vega-lite";
import type { Block, Scope } from "../blocks.js";

export type { Scope };
export const FILTERS = ["fixture", "scenario", "variant", "metric"] as const;

export interface Chart {
  kind: "chart";
  title: string;
  /** Says how to read it. */
  note?: string;
  /**
   * A single or layered view; the page sets its width, fonts and theme. Rows of its `data.values` and `datasets`
   * are filtered by their fields `fixture`, `scenario`, `variant` and `metric`, where they have them.
   */
  spec: TopLevelSpec;
}

/** Shows one of several panels. Choices with the same `key` switch together, and the address keeps the key. */
export interface Choice {
  kind: "choice";
  key: string;
  label: string;
  options: { value: string; label: string; items: Item[] }[];
}

/** Drawn by the function of that name in client/widgets.ts, for what is too large or too varied to write out. */
export interface Widget {
  kind: "widget";
  name: string;
  data: unknown;
}

export interface Text {
  kind: "text";
  blocks: readonly Block[];
  /** Folds the blocks away under this title. */
  foldedAs?: string;
}

/** A filter that contradicts `scope` hides the item. */
export type Item = (Chart | Choice | Widget | Text) & { scope?: Scope };

/** One without items is left out. */
export interface Section {
  title: string;
  items: Item[];
}

export interface Download {
  name: string;
  type: string;
  text: string;
}

export interface Page {
  title: string;
  subtitle: string;
  filters: Record<(typeof FILTERS)[number], readonly string[]>;
  sections: readonly Section[];
  downloads: readonly Download[];
}

/** What the page's script reads. Elements refer to it by index. */
export interface PageData {
  charts: TopLevelSpec[];
  widgets: Omit<Widget, "kind">[];
  downloads: readonly Download[];
}

export const text = (blocks: readonly Block[], scope?: Scope): Item[] =>
  blocks.length > 0 ? [{ kind: "text", blocks, scope }] : [];
