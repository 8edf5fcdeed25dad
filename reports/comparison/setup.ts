import { metricOf } from "../../harness/model/metrics.js";
import type { Machine, Measurement, Result } from "../../harness/model/result.js";
import type { Block } from "../blocks.js";
import { formatValue } from "../units.js";
import { type FixtureView, splitMetric } from "./fixture-view.js";

const METHOD_NAMES = new Map([
  ["A", "method A (mincore, read-ahead off)"],
  ["B", "method B (fault trace)"],
  ["C", "method C (reads in the mirror)"],
]);

function variantLines(result: Result, { fixture, variants }: FixtureView): string[] {
  return variants.map(({ label, key }, index) => {
    const artifact = result.artifacts.find((row) => row.fixture === fixture.name && row.variant === label);
    const engine = result.engines.find(({ id }) => id === artifact?.engine);
    const facts = [
      artifact?.package && `${artifact.package.name} ${artifact.package.version}`,
      engine && `${engine.name} ${engine.version}, revision ${engine.revision}`,
    ].filter(Boolean);
    return [
      key === label ? label : `${key} = ${label}`,
      index === 0 && variants.length > 1 ? " (reference)" : "",
      facts.length > 0 ? `: ${facts.join(" on ")}` : "",
    ].join("");
  });
}

export function machineLine(machine: Machine): string {
  const facts = [
    machine.processor,
    `${machine.cores} ${machine.virtual ? "virtual " : ""}${machine.cores === 1 ? "core" : "cores"}`,
    formatValue(machine.memoryBytes, "bytes"),
    `${machine.system} ${machine.kernel} ${machine.architecture}`,
    machine.fileSystem,
  ];
  return `Machine: ${facts.filter(Boolean).join(", ")}`;
}

/** As in "a device of A or B": the words that all the texts start with are said once. */
function eitherOf([first = "", ...others]: readonly string[]): string {
  const words = first.split(/(?<= )/);
  const parting = words.findIndex((_, at) => others.some((text) => !text.startsWith(words.slice(0, at + 1).join(""))));
  const shared = words.slice(0, parting).join("");
  return [first, ...others.map((text) => text.slice(shared.length))].join(" or ");
}

/** As in "40 for wall, cpu; 6 for touched". A family's name stands for its metrics where they all agree. */
function summarise(measurements: Measurement[], describe: (measurement: Measurement) => string): string {
  const namesByText = new Map<string, Set<string>>();
  const familyOf = ({ metric }: Measurement) => splitMetric(metric).family;
  for (const family of new Set(measurements.map(familyOf))) {
    const textsByMetric = new Map<string, Set<string>>();
    for (const member of measurements.filter((measurement) => familyOf(measurement) === family)) {
      textsByMetric.set(member.metric, (textsByMetric.get(member.metric) ?? new Set<string>()).add(describe(member)));
    }
    const members = [...textsByMetric].map(([metric, texts]) => ({ metric, text: eitherOf([...texts]) }));
    const agree = new Set(members.map(({ text }) => text)).size === 1;
    for (const { metric, text } of members) {
      namesByText.set(text, (namesByText.get(text) ?? new Set<string>()).add(agree ? family : metric));
    }
  }
  return [...namesByText].map(([text, names]) => `${text} for ${[...names].join(", ")}`).join("; ");
}

function roundsLine(result: Result, measured: Measurement[]): string | false {
  const repeated = measured.filter(
    ({ metric, scenario, samples }) =>
      metricOf(result, metric)?.class !== "exact" && (scenario !== null || samples.length > 1),
  );
  const counts = new Map<string, number[]>();
  for (const { metric, samples } of repeated) counts.set(metric, [...(counts.get(metric) ?? []), samples.length]);
  // Each scenario may stop at its own count.
  const range = ({ metric }: Measurement) => {
    const all = counts.get(metric) ?? [];
    return [...new Set([Math.min(...all), Math.max(...all)])].join(" to ");
  };
  const [only, ...others] = new Set(repeated.map(range));
  return only !== undefined && `Rounds: ${others.length === 0 ? only : summarise(repeated, range)}`;
}

function methodsLine(measured: Measurement[]): string | false {
  // The routes of module phases differ by variant, and have notes of their own.
  const rows = measured.filter(({ method, metric }) => method && !metric.startsWith("phase."));
  return rows.length > 0 && `Counted by: ${summarise(rows, ({ method = "" }) => METHOD_NAMES.get(method) ?? method)}`;
}

/** Where and how these figures were taken. */
export function measuringLines(result: Result, measurements: Measurement[]): string[] {
  const measured = measurements.filter(({ value }) => value !== null);
  return [machineLine(result.machine), roundsLine(result, measured), methodsLine(measured)].filter(
    (line) => line !== false,
  );
}

/** The fixture's name, then what was measured, where and how. */
export function fixtureSetup(result: Result, view: FixtureView): Block[] {
  const measurements = view.rows.flatMap((row) => [...row.measurements.values()]);
  return [
    { kind: "heading", text: view.fixture.name },
    { kind: "list", items: [...variantLines(result, view), ...measuringLines(result, measurements)] },
  ];
}
