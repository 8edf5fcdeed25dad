// Where a cold start on modelled storage waited.

import type { Result } from "../../harness/model/result.js";
import {
  type NamedStorage,
  type StorageRecord,
  storageFigures,
  type WaitRow,
} from "../../harness/model/result-storage.js";
import type { Block, Table } from "../blocks.js";
import type { FixtureView } from "../comparison/fixture-view.js";
import { left, right } from "../comparison/tables.js";
import { formatValue } from "../units.js";

export const WAIT_KINDS = { packages: "Package", regions: "Region", files: "File" } as const;
export type WaitKind = keyof typeof WAIT_KINDS;

const ROWS_SHOWN = { short: 4, breakdown: 20 };
const PERCENT = new Intl.NumberFormat("en-US", { style: "percent" });

export const WAIT_NOTE =
  "The wait is the time during which a read was not yet answered, in the first round. Reads that overlap share it.";

export function storageTitle(storage: NamedStorage): string {
  const figures = storageFigures(storage);
  return storage.name === figures ? figures : `${storage.name} (${figures})`;
}

/** On a quiet machine reads are overdue for a few percent of a run. */
const MOST_LATE_SHARE = 0.1;

export function latenessWarning(records: readonly StorageRecord[]): string {
  const worst = Math.max(...records.map(({ lateSeconds = 0, wallSeconds }) => lateSeconds / wallSeconds));
  if (!(worst > MOST_LATE_SHARE)) return "";
  return (
    ` Warning: this machine answered reads late for up to ${PERCENT.format(worst)} of a run, so storage.wall is ` +
    "higher than the model gives. Measure again on a quieter machine, or with a slower device."
  );
}

/** Stands beside every figure of storage, so that nobody takes one for that of the real device. */
export function modelNote(records: readonly StorageRecord[]): string {
  const titles = [...new Set(records.map(({ storage }) => storageTitle(storage)))];
  return (
    `These are real runs on a modelled device: ${titles.join("; ")}. Every file is cold, and each read waits for ` +
    "the latency and its share of the bandwidth. Lookups and writes do not wait, and there is no limit on IOPS." +
    latenessWarning(records)
  );
}

/** The first rows, and one for the rest, so that the sum holds. */
export function foldedWaits<Row extends WaitRow & { reads?: number }>(
  rows: readonly Row[],
  most: number,
): (WaitRow & { reads?: number })[] {
  if (rows.length <= most + 1) return [...rows];
  const rest = rows.slice(most);
  const sum = (key: "seconds" | "bytes" | "reads") => rest.reduce((all, row) => all + (row[key] ?? 0), 0);
  const name = `(${formatValue(rest.length, "count")} more)`;
  return [...rows.slice(0, most), { name, seconds: sum("seconds"), bytes: sum("bytes"), reads: sum("reads") }];
}

export function waitSentence(record: StorageRecord, variant = record.variant): string {
  const { scenario, wallSeconds, waitSeconds, packages } = record;
  const [largest] = packages;
  const most = largest ? `, longest for ${largest.name}` : "";
  return `In "${scenario}", ${variant} waited on reads for ${formatValue(waitSeconds, "s")} of ${formatValue(wallSeconds, "s")}${most}.`;
}

export function waitTable(record: StorageRecord, kind: WaitKind, most: number): Table {
  const rows = foldedWaits(record[kind], most).map(({ name, seconds, bytes, reads = 0 }) => [
    name,
    formatValue(seconds, "s"),
    record.waitSeconds > 0 ? PERCENT.format(seconds / record.waitSeconds) : "",
    formatValue(bytes, "bytes"),
    ...(kind === "files" ? [formatValue(reads, "count")] : []),
  ]);
  return {
    kind: "table",
    columns: [left(WAIT_KINDS[kind]), ...["Wait", "Share", "Read", ...(kind === "files" ? ["Reads"] : [])].map(right)],
    groups: [{ rows: rows.map((row) => row.map((text) => ({ text }))) }],
  };
}

export function fixtureWaitBlocks(result: Result, { fixture, variants }: FixtureView, breakdown = false): Block[] {
  const records = (result.storage ?? []).filter((record) => record.fixture === fixture.name);
  if (records.length === 0) return [];
  const kinds: WaitKind[] = breakdown ? ["packages", "regions", "files"] : ["packages"];
  const more = breakdown ? "" : " --breakdown adds regions and files.";
  return [
    ...records.flatMap((record): Block[] => [
      { kind: "paragraph", text: waitSentence(record, variants.find(({ label }) => label === record.variant)?.key) },
      ...kinds
        .filter((kind) => record[kind].length > 0)
        .map((kind) => waitTable(record, kind, ROWS_SHOWN[breakdown ? "breakdown" : "short"])),
    ]),
    { kind: "list", items: [modelNote(records), WAIT_NOTE + more] },
  ];
}
