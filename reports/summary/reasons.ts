// Where a cost or a change lies: only what the result itself records.
import { sizeChanges } from "../../harness/compare/gate/causes.js";
import type { LoadedDifference } from "../../harness/compare/loaded.js";
import { isPackageName } from "../../harness/model/loaded.js";
import { PART_NAMES } from "../../harness/model/parts.js";
import type { ArtifactRecord } from "../../harness/model/result.js";
import type { StorageRecord } from "../../harness/model/result-storage.js";
import { listOf } from "../list.js";
import { formatDifference, formatValue } from "../units.js";
import { counted } from "./verdict.js";
import { PART_WORDS, quoted, shortened } from "./words.js";

const CAUSES_NAMED = 3;
/** Of the largest. Less than this explains nothing. */
const LEAST_SHARE = 0.005;

interface Share {
  name: string;
  change: number;
}

/** Rows that are no package have their names in brackets, which a sentence does without. */
const nameOf = (name: string): string =>
  shortened(
    name
      .replace("bytecode of no one chunk", "shared bytecode")
      .replace(/^\(([^)]*)\)$/, "$1")
      .replace(/^\([^)]*\)\//, ""),
  );

/** `within` says of what, where the sentence before does not. */
function sharesSentence(shares: readonly Share[], isChange: boolean, within = ""): string[] {
  const ranked = shares.filter(({ change }) => change !== 0).sort((a, b) => Math.abs(b.change) - Math.abs(a.change));
  const least = LEAST_SHARE * Math.abs(ranked[0]?.change ?? 0);
  const named = ranked.slice(0, CAUSES_NAMED).filter(({ change }) => Math.abs(change) >= least);
  if (named.length === 0) return [];
  const format = isChange ? formatDifference : formatValue;
  const list = listOf(named.map(({ name, change }) => `${nameOf(name)} (${format(change, "bytes")})`));
  const [noun, verb] = named.length > 1 ? ["s", "are"] : ["", "is"];
  return [`The largest ${isChange ? "change" : "part"}${noun}${within} ${verb}${isChange ? " in" : ""} ${list}.`];
}

/** `amountOf` gives the value of a `size.*` metric, or its change. */
export function partReasons(amountOf: (metric: string) => number | undefined, isChange: boolean): string[] {
  const parts = PART_NAMES.filter((part) => part !== "total" && part !== "payload");
  const shares = parts.map((part) => ({ name: PART_WORDS[part], change: amountOf(`size.${part}`) ?? 0 }));
  return sharesSentence(shares, isChange);
}

/** The packages within a file or an installation. Without `before`, the largest. */
export function packageReasons(metric: string, after?: ArtifactRecord, before?: ArtifactRecord): string[] {
  const [own, earlier] = [after, before].map((one) =>
    metric === "size.installed" ? one?.package?.installed : one?.packages,
  );
  // Against a side that has no record, every package would seem to be new.
  if (!own || (before && !earlier)) return [];
  const shares = sizeChanges(earlier, own);
  if (!shares.some(({ name }) => isPackageName(name))) return [];
  return sharesSentence(shares, before !== undefined, metric === "size.installed" ? "" : " within the program");
}

/** Within a single package, files are what explains. `place` names the scenario, where that is needed. */
export function loadedReason({ packages, files }: LoadedDifference, isChange: boolean, place: string): string[] {
  if (files.length === 0) return [];
  const total = files.reduce((sum, { change }) => sum + change, 0);
  const amount = formatValue(Math.abs(total), "bytes");
  const most = sharesSentence(packages.length > 1 ? packages : files, isChange);
  if (!isChange) return [[`It loads ${amount} in ${counted(files.length, "file")}${place}.`, ...most].join(" ")];
  const loads = total === 0 ? "as many bytes, but other files" : `${amount} ${total > 0 ? "more" : "less"}`;
  return [[`It loads ${loads}${place}.`, ...most].join(" ")];
}

/** Of the scenario that waited longest. */
export function waitReason(records: readonly StorageRecord[]): string[] {
  const [record] = records.toSorted((a, b) => b.waitSeconds - a.waitSeconds);
  const longest = record?.packages[0];
  if (!record || !longest) return [];
  const [wait, most] = [record.waitSeconds, longest.seconds].map((seconds) => formatValue(seconds, "s"));
  return [
    `Its first run of ${quoted(record.scenario)} waited ${wait} for reads, longest for ${nameOf(longest.name)} (${most}).`,
  ];
}
