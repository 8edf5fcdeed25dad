import type { TopLevelSpec } from "vega-lite";
import {
  CHARTS_IN_BATCH,
  type Packed,
  type Page,
  type PageData,
  type Scope,
  type StoredChart,
  type Widget,
} from "./content.js";
import { measuredScopes } from "./measured.js";
import { pack } from "./pack.js";

/** The rows of a chart that the filters sift. */
export function rowsOfSpec({ data, datasets = {} }: TopLevelSpec): Scope[] {
  const lists: unknown[] = [...Object.values(datasets), data && "values" in data ? data.values : []];
  return lists.flatMap((rows) => (Array.isArray(rows) ? rows : []));
}

/** Gathers what the page's script reads, and gives the indexes by which elements refer to it. */
export class DataWriter {
  readonly #scopes = new Map<string, number>();
  readonly #choices = new Map<string, Set<string>>();
  readonly #widgets: PageData["widgets"] = [];
  readonly #batches: Packed[] = [];
  #batch: string[] = [];

  /** Many rows have the same scope, so each is stored once. */
  readonly scopeAttribute = (scope?: Scope): string => {
    if (!scope) return "";
    const key = JSON.stringify(scope);
    const index = this.#scopes.get(key) ?? this.#scopes.size;
    this.#scopes.set(key, index);
    return ` data-scope="${index}"`;
  };

  addChoices(key: string, values: readonly string[]): void {
    this.#choices.set(key, new Set([...(this.#choices.get(key) ?? []), ...values]));
  }

  addWidget({ name, data }: Widget): number {
    return this.#widgets.push({ name, data }) - 1;
  }

  addChart(chart: StoredChart): number {
    if (this.#batch.length === CHARTS_IN_BATCH) this.#closeBatch();
    return this.#batches.length * CHARTS_IN_BATCH + this.#batch.push(JSON.stringify(chart)) - 1;
  }

  #closeBatch(): void {
    this.#batches.push(pack(`[${this.#batch.join()}]`));
    this.#batch = [];
  }

  finish({ figures, downloads }: Page): PageData {
    this.#closeBatch();
    return {
      scopes: pack(`[${[...this.#scopes.keys()].join()}]`),
      measured: pack(JSON.stringify(measuredScopes(figures))),
      choices: Object.fromEntries([...this.#choices].map(([key, values]) => [key, [...values]])),
      charts: this.#batches,
      widgets: this.#widgets,
      downloads: downloads.map((file) => ({ ...file, text: pack(file.text) })),
    };
  }
}
