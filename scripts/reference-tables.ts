// Rewrites the tables of flags and metrics in docs/reference/ from the code. Run it from the project's root, after a build.
import { readFileSync, realpathSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Command, Option } from "commander";
import { markdownTable } from "markdown-table";
import { benchCommand } from "../harness/cli/commands.js";
import { placeOf } from "../harness/cli/flag-groups.js";
import { allCommands, fullName } from "../harness/cli/help.js";
import { METRICS } from "../harness/measure/metrics.js";
import { familyOf, type Metric } from "../harness/model/metrics.js";
import { PART_NAMES, PARTS } from "../harness/model/parts.js";
import { withSection } from "./marked-sections.js";

const code = (text: string): string => `\`${text}\``;

/** Unpadded, so that a reworded row changes one line. */
const table = (rows: string[][]): string =>
  `${markdownTable(rows, { align: "l", alignDelimiters: false, delimiterStart: false, delimiterEnd: false })}\n`;

const COMMANDS = allCommands(benchCommand()).filter(({ commands }) => commands.length === 0);
const shortName = (command: Command): string => fullName(command).replace(/^bench (baseline (?=record))?/, "");

function commandsTable(): string {
  const rows = COMMANDS.map((command) => {
    const operands = command.registeredArguments.map((one) => {
      const name = one.name().toUpperCase() + (one.variadic ? "..." : "");
      return one.required ? name : `[${name}]`;
    });
    return [code([fullName(command), ...operands].join(" ")), command.summary()];
  });
  return table([["Command", "Job"], ...rows]);
}

function flagRow({ flags, description, argChoices, defaultValue }: Option): string[] {
  const choices = argChoices ? `: ${argChoices.map(code).join(", ")}` : "";
  const [, text, remark = ""] = /^(.*?)( \([^()]*\))?$/.exec(description) ?? [];
  const meaning = `${text}${choices}${remark}${defaultValue === undefined ? "" : ` (default: ${defaultValue})`}`;
  // Markdown would take `*` for emphasis, and GitHub `@` for a mention.
  return [code(flags), meaning.replace(/[^\s(]*[*@][^\s)]*(?<![,;])/g, code)];
}

/** Each flag once, under the heading that `--help` gives it, with the commands that have it with that meaning. */
function flagTables(): string {
  const flags = new Map<string, { row: string[]; heading: string; owners: string[] }>();
  for (const command of COMMANDS) {
    for (const option of command.options) {
      const row = flagRow(option);
      const { heading = "", owners = [] } = flags.get(row.join()) ?? {};
      flags.set(row.join(), {
        row,
        heading: heading || (option.helpGroupHeading ?? ""),
        owners: [...owners, shortName(command)],
      });
    }
  }
  const headings = [...new Set([...flags.values()].map(({ heading }) => heading))];
  return headings
    .sort((one, other) => placeOf(one) - placeOf(other))
    .map((heading) => {
      const rows = [...flags.values()]
        .filter((flag) => flag.heading === heading)
        .map(({ row, owners }) => [...row, owners.join(", ")]);
      return `### ${heading.replace(/:$/, "") || "Other flags"}\n\n${table([["Flag", "Meaning", "Commands"], ...rows])}`;
    })
    .join("\n");
}

const UNITS: Record<Metric["unit"], string> = { bytes: "bytes", s: "seconds", count: "count" };

const membersOf = (family: string): Metric[] =>
  METRICS.filter(({ name }) => PART_NAMES.some((part) => name === `${family}.${part}`));

/** A family with a metric for every part is one row. */
function metricRows(metric: Metric): string[][] {
  const family = familyOf(metric.name);
  const members = membersOf(family);
  if (members.length < PART_NAMES.length || !members.includes(metric)) {
    return [[code(metric.name), metric.meaning, `${UNITS[metric.unit]}, ${metric.class}`]];
  }
  if (metric.name !== `${family}.total`) return [];
  const alike = members
    .filter((one) => one.class === metric.class)
    .map(({ name }) => code(name.slice(family.length + 1)));
  const other = members.find((one) => one.class !== metric.class);
  const classes = other ? `${other.class} (${alike.join(", ")}: ${metric.class})` : metric.class;
  return [
    [code(`${family}.PART`), metric.meaning.replace(PARTS.total, "that part"), `${UNITS[metric.unit]}, ${classes}`],
  ];
}

const metricsTable = (onRequest: boolean): string =>
  table([
    ["Metric", "Meaning", "Unit, class"],
    ...METRICS.filter((metric) => metric.onRequest === onRequest).flatMap(metricRows),
  ]);

/** By page, the text of each marked section. */
export const SECTIONS: Record<string, Record<string, string>> = {
  "docs/reference/commands.md": { commands: commandsTable(), flags: flagTables() },
  "docs/reference/metrics.md": {
    default: metricsTable(false),
    parts: table([["PART", "Meaning"], ...PART_NAMES.map((part) => [code(part), PARTS[part]])]),
    "on-request": metricsTable(true),
  },
};

/** The page at `path`, with its tables written afresh. */
export const currentPage = (path: string): string =>
  Object.entries(SECTIONS[path] ?? {}).reduce(
    (page, [name, section]) => withSection(page, path, name, section),
    readFileSync(path, "utf8"),
  );

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  for (const path of Object.keys(SECTIONS)) writeFileSync(path, currentPage(path));
}
