import { join } from "shlex";
import { type Goal, type Sweep, type SweepWinner, sweepsOf } from "../harness/compare/sweep.js";
import type { Result } from "../harness/model/result.js";
import type { Block, Table } from "./blocks.js";
import { machineLine } from "./comparison/setup.js";
import { recommendationBlocks } from "./recommendation.js";
import { storageSweepBlocks } from "./storage/sweep.js";
import { formatValue } from "./units.js";

const COLUMNS: { goal: Goal; title: string; unit: "bytes" | "s" }[] = [
  { goal: "smallest", title: "Download", unit: "bytes" },
  { goal: "fastest", title: "Start-up", unit: "s" },
  { goal: "leanest", title: "Peak RSS", unit: "bytes" },
];

function modesTable({ fixture, scenario, modes }: Sweep): Table {
  const rows = modes.map(({ variant, values, unbeaten }) => [
    { text: variant },
    ...COLUMNS.map(({ goal, unit }) => {
      const value = values[goal];
      return { text: value === null ? "n/a" : formatValue(value, unit) };
    }),
    unbeaten ? { text: "yes", tone: "good" as const } : { text: "no", tone: "muted" as const },
  ]);
  return {
    kind: "table",
    title: `Sweep: ${fixture}, ${scenario}`,
    columns: [
      { title: "Mode", align: "left" },
      ...COLUMNS.map(({ title }) => ({ title, align: "right" as const })),
      { title: "Unbeaten", align: "left" },
    ],
    groups: [{ rows }],
    notes: [
      "Download is size.compressed, start-up is wall.warm, and the figures are medians. " +
        "Unbeaten: no other mode was shown to be better on all three.",
    ],
  };
}

function winnerBlock(result: Result, { fixture }: Sweep, { goal, leaders, variant }: SweepWinner): Block {
  const title = `The ${goal}`;
  if (variant === null) {
    const text = `${title}: no winner. These rounds cannot tell the following apart; more rounds may.`;
    return { kind: "notice", tone: "warning", text, detail: leaders.join("\n") };
  }
  const ties = leaders.length > 1 ? ` (the same as ${leaders.slice(1).join(", ")})` : "";
  const commands = result.artifacts.find((row) => row.fixture === fixture && row.variant === variant)?.buildCommands;
  const detail = commands?.map((command) => join(command)).join("\n");
  return { kind: "notice", tone: "good", text: `${title}: ${variant}${ties}`, detail, isCommand: true };
}

export function sweepBlocks(result: Result): Block[] {
  const sweeps = sweepsOf(result);
  const engines = result.engines.map(({ id, revision }) => `${id}: revision ${revision}`);
  return [
    ...sweeps.flatMap((sweep) => [
      modesTable(sweep),
      ...sweep.winners.map((winner) => winnerBlock(result, sweep, winner)),
    ]),
    ...storageSweepBlocks(result),
    ...(sweeps.length > 0
      ? [
          {
            kind: "list" as const,
            items: [
              "Commands run from the folder of the program's package.json, or else of its entry.",
              ...engines,
              machineLine(result.machine),
            ],
          },
        ]
      : []),
    // Scripts read these tables, so they gain the recommendation only where a flag asks about it.
    ...(result.plan.prefer ? recommendationBlocks(result) : []),
  ];
}
