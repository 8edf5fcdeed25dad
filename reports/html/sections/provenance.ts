import { join } from "shlex";
import { metricOf } from "../../../harness/model/metrics.js";
import type { Machine, Result } from "../../../harness/model/result.js";
import { type Block, textTable } from "../../blocks.js";
import { repeatCommand } from "../../repeat-command.js";
import { formatValue } from "../../units.js";
import { type Section, text } from "../content.js";

const GLOSSARY = [
  ["variant", "An engine and build options. The first is the reference"],
  ["control", "A second copy of the reference, measured like any variant, to show the noise"],
  ["fixture", "The program that was measured"],
  ["scenario", "One way to run the program"],
  ["artifact", "What a variant built from the program"],
  ["round", "One run of every variant, in a shuffled order"],
  ["warm, cold", "A run whose files are in memory already, and one that must read them from the disk"],
  ["page", "The unit, of a few kilobytes, in which the system reads a file into memory"],
  ["payload", "What the build added to the engine's runtime"],
  ["touched", "Pages that the program really read or ran"],
  ["resident", "Pages in the page cache after a cold run, read-ahead and prefetch included"],
  ["method A, method B", "Touched pages by mincore with read-ahead off, and by a trace of page faults"],
  ["method C", "Touched pages by the reads that reach a cold mirror of the file system"],
  ["interval", "The range in which the true change likely lies"],
  ["better, worse, same", "The whole interval lies below, above or within the band of changes too small to matter"],
  ["unsure", "The interval crosses the edge of that band"],
];

function machineRows(machine: Machine): string[][] {
  const bytes = (value: number | null) => (value === null ? null : formatValue(value, "bytes"));
  const facts = {
    Processor: machine.processor,
    Cores: `${machine.cores}${machine.virtual ? ", virtual" : ""}`,
    Governor: machine.governor,
    Memory: bytes(machine.memoryBytes),
    System: `${machine.system} ${machine.kernel} ${machine.architecture}`,
    "File system": machine.fileSystem,
    "Read-ahead": bytes(machine.readAheadBytes),
    "Other load as the rounds began": machine.load === null ? null : `${Math.round(machine.load * 100)}%`,
  };
  return Object.entries(facts).map(([name, value]) => [name, value ?? "unknown"]);
}

function metricRows(result: Result): string[][] {
  const { measurements } = result;
  const methods = new Map(measurements.map(({ metric }) => [metric, new Set<string>()]));
  for (const { metric, method } of measurements) if (method) methods.get(metric)?.add(method);
  return [...methods].map(([name, used]) => [name, metricOf(result, name)?.meaning ?? "", [...used].join(", ")]);
}

const command = (title: string, lines: readonly string[]): Block => ({
  kind: "notice",
  tone: "muted",
  text: title,
  detail: lines.join("\n"),
  isCommand: true,
});

export function provenanceSection(result: Result): Section {
  const { harness, machine, engines, fixtures, artifacts } = result;
  const builds = artifacts.map(({ fixture, variant, sha256, buildCommands }) =>
    command(`${variant} (${fixture}), SHA-256 ${sha256}`, buildCommands.map(join)),
  );
  const sources = fixtures.flatMap(({ name, hash }) => (hash ? `Sources of ${name}: hash ${hash}` : []));
  const revisions = engines.map(({ id, revision, sha256 }) => [id, revision, sha256]);
  return {
    title: "Provenance",
    items: [
      ...text([
        command(`To repeat this run (${harness.name} ${harness.version}, on Node ${machine.node})`, [
          repeatCommand(result.plan),
        ]),
        ...(revisions.length > 0 ? [textTable("Engines", ["Engine", "Revision", "SHA-256"], revisions)] : []),
        textTable("Machine", ["Fact", "Value"], machineRows(machine)),
        textTable("Glossary", ["Word", "Meaning"], GLOSSARY),
      ]),
      { kind: "text", foldedAs: "Build commands and hashes", blocks: [{ kind: "list", items: sources }, ...builds] },
      {
        kind: "text",
        foldedAs: "Metrics and methods",
        blocks: [textTable("", ["Metric", "Meaning", "Method"], metricRows(result))],
      },
    ],
  };
}
