import type { Result } from "../../../harness/model/result.js";
import type { StorageRecord } from "../../../harness/model/result-storage.js";
import { inertLine } from "../../inert.js";
import {
  foldedWaits,
  modelNote,
  WAIT_KINDS,
  WAIT_NOTE,
  type WaitKind,
  waitSentence,
  waitTable,
} from "../../storage/waits.js";
import { formatValue } from "../../units.js";
import { PART_COLORS } from "../charts/bars.js";
import { captionLayers, ROW_POSITION, valueAxis } from "../charts/rows.js";
import { type Chart, type Item, type Section, text } from "../content.js";
import { MUTED } from "../look.js";
import { choice, placesOf, unavailableItems } from "./cells.js";

const METRICS = ["storage.wall", "storage.reads", "storage.bytes", "storage.lookups"];
const LANES_SHOWN = 10;
const ROWS_SHOWN = 100;
/** Reads of one file that follow each other within this share of the axis are drawn as one. */
const CLOSEST = 1 / 2000;

interface Stretch {
  row: number;
  file: number;
  start: number;
  end: number;
  reads: number;
}

function stretchesOf({ timeline }: StorageRecord, rowCount: number, axisSeconds: number): Stretch[] {
  const stretches: Stretch[] = [];
  const latest = new Map<number, Stretch>();
  for (const [index, file] of timeline.file.entries()) {
    const row = Math.min(timeline.package[index] ?? 0, rowCount - 1);
    const [start, end] = [(timeline.start[index] ?? 0) / 1e6, (timeline.end[index] ?? 0) / 1e6];
    const last = latest.get(row);
    if (last?.file === file && start - last.end <= CLOSEST * axisSeconds) {
      last.end = Math.max(last.end, end);
      last.reads++;
    } else {
      const stretch = { row, file, start, end, reads: 1 };
      stretches.push(stretch);
      latest.set(row, stretch);
    }
  }
  return stretches;
}

function timelineChart(record: StorageRecord, axisSeconds: number): Chart {
  const lanes = foldedWaits(record.packages, LANES_SHOWN);
  const values = stretchesOf(record, lanes.length, axisSeconds).map(({ row, file, start, end, reads }) => ({
    ...{ row, start, end },
    tip: `${inertLine(record.files[file]?.name ?? "")}\n${reads} ${reads === 1 ? "read" : "reads"}, ${formatValue(end - start, "s")}`,
  }));
  const rows = lanes
    .map(({ name, seconds }, row) => ({ row, label: inertLine(name), figure: formatValue(seconds, "s") }))
    .filter(({ row }) => values.some((value) => value.row === row));
  const x = {
    type: "quantitative",
    scale: { domain: [0, axisSeconds] as number[], nice: false },
    axis: { ...valueAxis("s"), title: "Time since the start" },
  } as const;
  const spec: Chart["spec"] = {
    datasets: { rows },
    height: { step: 42 },
    layer: [
      {
        data: { values },
        // The outline keeps a read that is narrower than a pixel in sight.
        mark: {
          type: "bar",
          color: PART_COLORS.blue,
          stroke: PART_COLORS.blue,
          strokeWidth: 0.5,
          height: 14,
          yOffset: 7,
          aria: false,
        },
        encoding: {
          x: { field: "start", ...x },
          x2: { field: "end" },
          ...ROW_POSITION,
          tooltip: { field: "tip" },
        },
      },
      {
        data: { values: [{ end: record.wallSeconds }] },
        mark: { type: "rule", color: MUTED, strokeDash: [4, 3] },
        encoding: { x: { field: "end", ...x } },
      },
      { encoding: ROW_POSITION, layer: captionLayers(-8) },
    ],
  };
  const title = `Reads by package: ${record.fixture}, ${record.scenario}, ${record.variant}`;
  const note =
    "Each row gives the wait for one package. A bar is a read, from request to answer, in the row of most of its bytes. " +
    "The run ends at the dashed line.";
  return { kind: "chart", title, note, spec };
}

function recordItems(record: StorageRecord, all: readonly StorageRecord[]): Item[] {
  const { fixture, scenario, variant } = record;
  const scope = { fixture, scenario, variant, metric: METRICS };
  // One axis for all that are compared, so that a shorter start looks shorter.
  const peers = all.filter((other) => other.fixture === fixture && other.scenario === scenario);
  const axisSeconds = Math.max(...peers.map(({ wallSeconds }) => wallSeconds));
  const sentence = text([{ kind: "paragraph", text: waitSentence(record) }], scope);
  if (record.files.length === 0) return sentence;
  const tables = (Object.keys(WAIT_KINDS) as WaitKind[]).map(
    (kind): Item => ({
      ...{ kind: "text", scope, blocks: [waitTable(record, kind, ROWS_SHOWN)] },
      foldedAs: `The wait by ${WAIT_KINDS[kind].toLowerCase()}, as a table`,
    }),
  );
  return [...sentence, { ...timelineChart(record, axisSeconds), scope }, ...tables];
}

export function storageSection(result: Result): Section {
  const title = "Slow storage";
  if (!result.metrics?.some(({ name }) => METRICS.includes(name))) return { title, items: [] };
  const records = result.storage ?? [];
  const options = [...new Set(records.map(({ storage }) => storage.name))].map((value) => ({
    value,
    items: records.filter(({ storage }) => storage.name === value).flatMap((record) => recordItems(record, records)),
  }));
  const notes = records.length > 0 ? [`${modelNote(records)} ${WAIT_NOTE}`] : [];
  return {
    title,
    items: [
      ...text(
        notes.map((note) => ({ kind: "paragraph", text: note })),
        { metric: METRICS },
      ),
      ...choice("storage", "Storage", options),
      ...unavailableItems(placesOf(result, METRICS)),
    ],
  };
}
