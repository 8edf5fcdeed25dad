// What a page is made of. Sections describe it, markup.ts writes it, and client/ brings it to life.
import type { TopLevelSpec } from "vega-lite";
import type { Block, Scope } from "../blocks.js";
import type { Figure } from "./measured.js";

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

/** Which page map of the page's result to draw. */
export interface MapRecipe {
  shows: "strips" | "touches";
  fixture: string;
  scenario: string;
  extent: "payload" | "file";
}

/** A chart whose spec the page works out from its download `RESULT_FILE`. */
export interface MapChart extends Pick<Chart, "title" | "note"> {
  kind: "map";
  recipe: MapRecipe;
  /** Those that it has rows for. */
  variants: string[];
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
export type Item = (Chart | MapChart | Choice | Widget | Text) & { scope?: Scope };

/** One without items is left out. */
export interface Section {
  title: string;
  items: Item[];
}

export interface Download {
  name: string;
  type: string;
  /** A long one comes in parts. */
  text: string | Iterable<string>;
}

export const RESULT_FILE = "result.json";

export interface Page {
  title: string;
  subtitle: string;
  filters: Record<(typeof FILTERS)[number], readonly string[]>;
  /** The filters offer only what some of these match together. */
  figures: readonly Figure[];
  sections: readonly Section[];
  downloads: readonly Download[];
}

/** A text in pieces, each deflated and in base64. */
export type Packed = string[];

export type StoredChart = Pick<Chart, "spec"> | Pick<MapChart, "recipe">;

/** Neighbouring charts are much alike, so they pack well together. */
export const CHARTS_IN_BATCH = 64;

/** What the page's script reads. Elements refer to it by index. */
export interface PageData {
  /** A list of `Scope`. */
  scopes: Packed;
  /** A list of `Scope`: what the page has figures for. */
  measured: Packed;
  /** The values of each filter and choice, by its key. */
  choices: Record<string, string[]>;
  /** Lists of `StoredChart`. */
  charts: Packed[];
  widgets: Omit<Widget, "kind">[];
  downloads: (Omit<Download, "text"> & { text: Packed })[];
}

/** Its spec is built as the page is written and then dropped, since thousands of specs would fill the memory. */
export const lazyChart = (head: Pick<Chart, "title" | "note"> & { scope: Scope }, build: () => TopLevelSpec): Item => ({
  kind: "chart",
  ...head,
  get spec() {
    return build();
  },
});

export const text = (blocks: readonly Block[], scope?: Scope): Item[] =>
  blocks.length > 0 ? [{ kind: "text", blocks, scope }] : [];
