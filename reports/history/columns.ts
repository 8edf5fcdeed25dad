import type { History, HistoryRun, Series, Step } from "../../harness/model/history.js";
import { metricOf } from "../../harness/model/metrics.js";
import type { VariantScales } from "../html/look.js";
import { inertLine } from "../inert.js";
import { formatValue } from "../units.js";
import { enginesAround, placeOf } from "./blocks.js";
import type { Column, HistoryColumns, Line, Trend } from "./columns-types.js";
import { HEADLINE_METRICS } from "./headlines.js";
import { amongEquals, runLabel } from "./run-labels.js";

/** More than a page ever shows of a time or a ratio. */
const DIGITS = 6;

/** Over a step, "unchanged" would be read as said of the figure. */
function enginesOver(step: Step): string {
  const { before, after } = step;
  const isSame = after.version !== null && before.version === after.version && before.revision === after.revision;
  return isSame ? "same engine" : enginesAround(step);
}

function lineOf({ variant, basis, points, breaks, steps }: Series, { color, shape }: VariantScales): Line {
  const firstRun = points[0]?.run ?? 0;
  const column = (field: "value" | "ratio" | "low" | "high"): Column => {
    const entries: Column = [];
    for (const { run, [field]: figure } of points) {
      if (figure === undefined || figure === null) continue;
      entries[run - firstRun] = field === "value" && figure >= 1000 ? figure : Number(figure.toPrecision(DIGITS));
    }
    return Array.from(entries, (entry) => entry ?? null);
  };
  const place = color.domain.indexOf(variant);
  return {
    ...{ variant, label: inertLine(variant), color: color.range[place] ?? "", shape: shape.range[place] ?? "" },
    ...{ basis, firstRun, value: column("value"), ratio: column("ratio"), low: column("low"), high: column("high") },
    breaks,
    movedControls: points.flatMap(({ run, controlMoved }) => (controlMoved ? [run] : [])),
    steps: steps.map((step) => ({ run: step.after.run, engines: inertLine(enginesOver(step)), change: step.change })),
  };
}

function trendsOf({ series: all, metrics }: History, scales: VariantScales): Trend[] {
  const hasHeadlines = all.some(({ metric }) => HEADLINE_METRICS.includes(metric));
  const trends = new Map<string, Trend>();
  for (const series of all) {
    const { fixture, scenario, metric, unit } = series;
    const key = JSON.stringify([fixture, scenario, metric]);
    const trend = trends.get(key) ?? {
      ...{ fixture, scenario, metric, unit },
      labels: { place: inertLine(placeOf(series)), metric: inertLine(metric) },
      rules: metricOf({ metrics }, metric) ?? null,
      isDefault: !hasHeadlines || HEADLINE_METRICS.includes(metric),
      lines: [],
    };
    trends.set(key, trend);
    trend.isDefault ||= series.steps.length > 0;
    trend.lines.push(lineOf(series, scales));
  }
  return [...trends.values()];
}

function factsOf({ engines, machine }: HistoryRun): [string, string][] {
  const bytes = (count: number | null) => (count === null ? null : formatValue(count, "bytes"));
  const traits = {
    System: `${machine.system} ${machine.kernel} ${machine.architecture}`,
    Processor: machine.processor,
    Cores: machine.cores,
    Memory: bytes(machine.memoryBytes),
    Governor: machine.governor,
    "Virtual machine": machine.virtual === null ? null : machine.virtual ? "yes" : "no",
    "Page size": bytes(machine.pageBytes),
    "File system": machine.fileSystem,
    "Read-ahead": bytes(machine.readAheadBytes),
    "The harness's Node": machine.node,
  };
  return [
    ...new Map(engines.map(({ variant, name, revision }) => [`Engine of ${variant}`, `${name} ${revision}`])),
    ...Object.entries(traits).map(([subject, value]): [string, string] => [subject, String(value ?? "unknown")]),
  ];
}

export function columnsOf(history: History, scales: VariantScales): HistoryColumns {
  const facts: HistoryColumns["facts"] = [];
  const places = new Map<string, number>();
  const indexOf = ([subject, value]: [string, string]): number => {
    const key = JSON.stringify([subject, value]);
    const place = places.get(key) ?? facts.push([inertLine(subject), inertLine(value)]) - 1;
    places.set(key, place);
    return place;
  };
  // A label grows when another run joins its minute, and an id must not.
  const minutes = history.runs.map(({ createdAt }) => createdAt.slice(0, 16).replace(":", ""));
  const inMinute = amongEquals(minutes);
  const runs = history.runs.map((run, index) => {
    const place = inMinute[index]?.place ?? 1;
    return {
      id: minutes[index] + (place > 1 ? `-${place}` : ""),
      label: runLabel(history, index),
      failures: run.failures,
      facts: factsOf(run).map(indexOf),
    };
  });
  return { runs, facts, trends: trendsOf(history, scales) };
}
