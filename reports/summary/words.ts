// What a summary calls things, for a reader who knows no metric by its name.
import { familyOf } from "../../harness/model/metrics.js";
import type { Part } from "../../harness/model/parts.js";
import { listOf } from "../list.js";

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const PART_WORDS: Record<Part, string> = {
  total: "the whole file",
  runtime: "the engine itself",
  payload: "the program's part of the file",
  source: "source text",
  bytecode: "bytecode",
  "module-info": "import and export records",
  "machine-code": "machine code",
  "read-only-data": "the machine code's data",
  other: "assets and tables",
};

const METRIC_WORDS = new Map([
  ["wall.warm", "start-up time"],
  ["wall.cold", "cold start-up time"],
  ["storage.wall", "start-up time on modelled storage"],
  ["storage.reads", "the number of reads from storage"],
  ["storage.bytes", "the amount read from storage"],
  ["storage.lookups", "the number of file look-ups"],
  ["cpu", "processor time"],
  ["instructions", "the instruction count"],
  ["faults.major", "the number of waits for the disk"],
  ["rss.peak", "peak memory"],
  ["rss.tree", "the peak memory of all processes"],
  ["rss.anonymous", "memory for data"],
  ["rss.file", "memory for mapped files"],
  ["size.total", "file size"],
  ["size.compressed", "download size"],
  ["size.installed", "installed size"],
  ["loaded.bytes", "the amount of code loaded"],
  ["loaded.files", "the number of files loaded"],
  ["count.processes", "the number of processes"],
  ["count.chunks", "the number of chunks"],
  ["count.names", "the number of imported and exported names"],
  ["count.functions", "the number of functions"],
  ["cache.hits", "the number of cache hits"],
  ["touched.total", "the amount that a start reads"],
  ["resident.total", "the amount that a cold start fetches from disk"],
  ["touched.payload", "the amount of the program that is read"],
  ["layout.needed", "the bytecode of the functions that ran"],
  ["decode.load", "the time to decode top-level code"],
  ["decode.depth", "the time to decode nested functions"],
  ["decode.in-process", "the time to decode the cache"],
  ["phase.compile", "the time to compile modules"],
  ["phase.link", "the time to link modules"],
  ["phase.evaluate", "the time to run modules"],
  ["build.wall", "build time"],
  ["build.rss", "the build's peak memory"],
]);

const FAMILY_WORDS = new Map([
  ["size", "the size of"],
  ["touched", "the amount read of"],
  ["resident", "the amount fetched from disk of"],
]);

/** A metric of a later release keeps its name. */
export function wordsFor(metric: string): string {
  const family = FAMILY_WORDS.get(familyOf(metric));
  const part = Object.entries(PART_WORDS).find(([name]) => metric === `${familyOf(metric)}.${name}`)?.[1];
  return METRIC_WORDS.get(metric) ?? (family && part ? `${family} ${part}` : metric);
}

/** For where the reader may have to type the name, as in a budget. */
export const wordsAndName = (metric: string): string =>
  wordsFor(metric) === metric ? metric : `${wordsFor(metric)} (${metric})`;

const LONGEST_NAME = 60;

/** Keeps both ends, since long labels and paths mostly differ at one of them. */
export function shortened(name: string): string {
  const characters = [...name];
  if (characters.length <= LONGEST_NAME) return name;
  return `${characters.slice(0, LONGEST_NAME / 2).join("")}…${characters.slice(1 - LONGEST_NAME / 2).join("")}`;
}

export const quoted = (name: string): string => `"${shortened(name)}"`;

/** The first few, and how many more there are. */
export function someOf(words: readonly string[], most = 3): string {
  return listOf(words.length > most + 1 ? [...words.slice(0, most), `${words.length - most} more`] : words);
}

export const distinct = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];

export function groupedBy<Row, Key>(rows: readonly Row[], keyOf: (row: Row) => Key): Map<Key, Row[]> {
  const groups = new Map<Key, Row[]>();
  for (const row of rows) groups.get(keyOf(row))?.push(row) ?? groups.set(keyOf(row), [row]);
  return groups;
}

/** Stored reasons come with and without a full stop. */
export const withoutStop = (reason: string): string => reason.replace(/\.$/, "");
