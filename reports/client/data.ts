// What the page holds for its script. Each part is unpacked when it is first needed.
import type { TopLevelSpec } from "vega-lite";
import type { Result } from "../../harness/model/result.js";
import { CHARTS_IN_BATCH, type PageData, RESULT_FILE, type Scope, type StoredChart } from "../html/content.js";
import { mapSpec } from "../html/page-map/map-spec.js";
import { unpackJson } from "./unpack.js";

export const data: PageData = JSON.parse(document.getElementById("data")?.textContent ?? "");

export const scopes = unpackJson<Scope[]>(data.scopes);
export const measured = unpackJson<Scope[]>(data.measured);

const batches: Promise<StoredChart[]>[] = [];
let result: Promise<Result> | undefined;

export async function specAt(index: number): Promise<TopLevelSpec | undefined> {
  const batch = Math.floor(index / CHARTS_IN_BATCH);
  batches[batch] ??= unpackJson(data.charts[batch] ?? []);
  const chart = (await batches[batch])[index % CHARTS_IN_BATCH];
  if (!chart || "spec" in chart) return chart?.spec;
  result ??= unpackJson(data.downloads.find(({ name }) => name === RESULT_FILE)?.text ?? []);
  return mapSpec(await result, chart.recipe);
}
