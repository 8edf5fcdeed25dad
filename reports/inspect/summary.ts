// The sentences that open the output.

import type { Identity } from "../../harness/formats/inspect/identity.js";
import type { ExecutableDifference, Inspection } from "../../harness/formats/inspect/inspection.js";
import { listOf } from "../list.js";
import { formatValue } from "../units.js";
import { shareOf } from "./regions.js";

interface Part {
  name: string;
  bytes: number;
}

const PACKERS: Partial<Record<Identity["kind"], string>> = {
  bun: "a Bun executable",
  "node-sea": "a Node single executable",
  pkg: "a pkg executable",
  deno: "a Deno executable",
};
const CONTAINERS: Record<Identity["container"], string> = { elf: "ELF", macho: "Mach-O", pe: "PE" };
const SYSTEMS: Record<Identity["container"], string> = { elf: "Linux", macho: "macOS", pe: "Windows" };
const NAMED_PARTS = 3;
/** A part below this share of its whole is not worth a place in a sentence. */
const LEAST_SHARE = 0.01;

const size = (bytes: number): string => formatValue(bytes, "bytes");
const signed = (change: number): string => (change < 0 ? "-" : "+") + size(Math.abs(change));
const sum = (parts: readonly Part[]): number => parts.reduce((total, { bytes }) => total + bytes, 0);
const isOwner = ({ name }: { name: string }): boolean => !name.startsWith("(");

function whatItIs({ kind, container, architecture }: Identity): string {
  const format = [CONTAINERS[container], ...(architecture === "other" ? [] : [architecture])].join(", ");
  return `${PACKERS[kind] ?? "a native file"} for ${SYSTEMS[container]} (${format})`;
}

/** The regions one level below `side`, largest first. */
function familiesOf(regions: readonly Part[], side: string): Part[] {
  const sizes = new Map<string, number>();
  for (const { name, bytes } of regions) {
    const [first, family = name] = name.split(".");
    if (first === side) sizes.set(family, (sizes.get(family) ?? 0) + bytes);
  }
  const inWords = (name: string) => (side === "payload" ? name.replace(/-(?=[^-]*$)/, " ") : name);
  return [...sizes]
    .map(([name, bytes]) => ({ name: inWords(name), bytes }))
    .sort((a, b) => Math.abs(b.bytes) - Math.abs(a.bytes));
}

function largest(parts: readonly Part[], show = size): string {
  const whole = parts.reduce((total, { bytes }) => total + Math.abs(bytes), 0);
  const named = parts.filter(({ bytes }, index) => index === 0 || Math.abs(bytes) >= whole * LEAST_SHARE);
  return listOf(named.slice(0, NAMED_PARTS).map(({ name, bytes }) => `${name} (${show(bytes)})`));
}

function whereBytesGo({ regions, bytes }: Inspection): string {
  const payload = familiesOf(regions, "payload");
  if (payload.length === 0) {
    return `It has no payload of Bun, Node, pkg or Deno, and is mostly ${largest(familiesOf(regions, "runtime"))}.`;
  }
  const amount = (part: number) => `${size(part)} (${shareOf(part, bytes)})`;
  return `The runtime takes ${amount(bytes - sum(payload))} and the program's payload ${amount(sum(payload))}, which is mostly ${largest(payload)}.`;
}

function whatWasAskedFor({ owners, assets }: Inspection): string[] {
  if (assets?.length === 0) return ["It embeds no assets."];
  if (assets) {
    const count = assets.length === 1 ? "one asset" : `${formatValue(assets.length, "count")} assets`;
    return [`It embeds ${count}, of ${size(sum(assets))} in all.`];
  }
  const first = owners?.rows.find(isOwner);
  // An owner that is smaller than what has none may not be the largest.
  const unattributed = owners?.rows.find(({ name }) => name === "(unattributed)")?.bytes ?? 0;
  return first && first.bytes > unattributed ? [`The largest ${owners?.by} is ${largest([first])}.`] : [];
}

export function inspectionSummary(inspection: Inspection): string {
  const opening = `This is ${whatItIs(inspection)} of ${size(inspection.bytes)}.`;
  return [opening, whereBytesGo(inspection), ...whatWasAskedFor(inspection)].join(" ");
}

function whatChanged({ oldBytes, newBytes, regions }: ExecutableDifference): string {
  const change = newBytes - oldBytes;
  const whole =
    change === 0
      ? `Both files are ${size(newBytes)}.`
      : `The new file is ${size(Math.abs(change))} ${change > 0 ? "larger" : "smaller"}: ${size(newBytes)} against ${size(oldBytes)}.`;
  const changes = regions.map(({ name, change }) => ({ name, bytes: change }));
  const payload = familiesOf(changes, "payload").filter(({ bytes }) => bytes !== 0);
  if (payload.length === 0) return change === 0 ? whole : `${whole} All of that lies outside any payload.`;
  const moves = (bytes: number) =>
    bytes === 0 ? "keeps its size" : `${bytes > 0 ? "grows" : "shrinks"} by ${size(Math.abs(bytes))}`;
  return `${whole} The runtime ${moves(change - sum(payload))} and the payload ${moves(sum(payload))}, with most change in ${largest(payload, signed)}.`;
}

function whatWasCompared({ files, by, onlyDivided }: ExecutableDifference): string[] {
  const [old, next] = files.map(whatItIs);
  const sentences = [old === next ? `Each is ${old}.` : `The old one is ${old}, and the new one ${next}.`];
  if (files[0].container !== files[1].container) {
    sentences.push("Their sections do not correspond, so each runtime counts as one row.");
  }
  if (onlyDivided) {
    sentences.push(
      `Little or none of the ${onlyDivided === "old" ? "new" : "old"} file can be divided by ${by}, ` +
        `so a ${by} that seems added or removed may be in both.`,
    );
  }
  return sentences;
}

export function differenceSummary(difference: ExecutableDifference): string {
  return [whatChanged(difference), ...whatWasCompared(difference)].join(" ");
}
