import { metricOf } from "../../harness/model/metrics.js";
import type { Result } from "../../harness/model/result.js";
import { inertLine } from "../inert.js";
import { type Available, availableRows } from "./figures.js";

/** Units as benchstat keeps them, so that it converts nothing. */
const UNITS = { s: "sec", bytes: "bytes", count: "count" } as const;

const escapeCharacter = (character: string): string =>
  /\p{Surrogate}/u.test(character)
    ? `%u${character.charCodeAt(0).toString(16)}`
    : Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&");

/** A space ends a name and a slash ends a part of it. Percent escapes keep different labels different. */
const safe = (text: string): string => text.replace(/[^\p{L}\p{N}@:,.+_-]/gu, escapeCharacter);

const unitOf = ({ metric, unit }: Available): string => `${safe(metric)}-${UNITS[unit]}`;

function nameOf({ fixture, scenario, variant }: Available): string {
  const subject =
    scenario === null ? `Build/fixture=${safe(fixture)}` : `Run/fixture=${safe(fixture)}/scenario=${safe(scenario)}`;
  // A final -N would be read as the number of processors.
  return `Benchmark${subject}/variant=${safe(variant).replace(/-(?=\d+$)/, escapeCharacter)}`;
}

function unitLines(result: Result, row: Available): string[] {
  const metric = metricOf(result, row.metric);
  if (!metric) return [];
  // The compressed size has one sample, from which benchstat would otherwise never report a change.
  const isExact = metric.class === "exact" || (metric.class === "near" && metric.belongsToBuild);
  const facts = [...(metric.hasDirection ? ["better=lower"] : []), ...(isExact ? ["assume=exact"] : [])];
  return facts.length > 0 ? [`Unit ${unitOf(row)} ${facts.join(" ")}`] : [];
}

function sampleLines(row: Available): string[] {
  const [name, unit] = [nameOf(row), unitOf(row)];
  return row.samples.map((sample) => `${name} 1 ${sample} ${unit}`);
}

/** Go's benchmark text, one line per sample, as `benchfmt` and `benchunit` of golang.org/x/perf parse it. */
export function toBenchstat(result: Result): string {
  const { system, architecture, processor } = result.machine;
  // benchstat compares only files whose keys agree, so a date or a revision has no place here.
  const keys = Object.entries({ os: system, arch: architecture, cpu: processor });
  const rows = availableRows(result);
  const lines = [
    ...keys.flatMap(([key, value]) => (value ? [`${key}: ${inertLine(value)}`] : [])),
    ...new Set(rows.flatMap((row) => unitLines(result, row))),
    ...rows.flatMap(sampleLines),
  ];
  return `${lines.join("\n")}\n`;
}
