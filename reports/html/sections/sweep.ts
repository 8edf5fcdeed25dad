import type { TopLevelSpec } from "vega-lite";
import { isRuledOut, type Recommendation, recommendationsOf } from "../../../harness/compare/recommendation/index.js";
import { SWEEP_GOALS } from "../../../harness/compare/sweep.js";
import type { Result } from "../../../harness/model/result.js";
import { type Block, withoutBlankColumns } from "../../blocks.js";
import { inertLine } from "../../inert.js";
import { buildsTable, roleOf } from "../../recommendation/table.js";
import { answerOf, commandNotice, programOf } from "../../recommendation.js";
import { storageSweepBlocks } from "../../storage/sweep.js";
import { formatValue } from "../../units.js";
import { type Item, type Section, text } from "../content.js";
import { formatted, INK, MUTED, type VariantScales } from "../look.js";
import { LABEL_LINE, stackLabels, wrapLabel } from "./label-column.js";

const LEAST_HEIGHT = 300;
const NOTE = "Lower left is best. The recommended build is ringed, and has a ★.";

/** With a margin wide enough for ticks to differ in their three digits. */
function domainOf(values: readonly number[]): [number, number] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = Math.max(0.08 * (most - least), 0.03 * most) || 1;
  return [Math.max(0, least - margin), most + margin];
}

function pointsOf(recommendation: Recommendation, scenario: string) {
  return recommendation.builds.flatMap((build) => {
    const { variant, figures } = build;
    const figureOf = (metric: string) =>
      figures.find((one) => one.metric === metric && (one.scenario ?? scenario) === scenario)?.value ?? null;
    const { smallest, fastest, leanest } = SWEEP_GOALS;
    const [size, time, memory] = [figureOf(smallest), figureOf(fastest), figureOf(leanest)];
    if (size === null || time === null) return [];
    const isChosen = variant === recommendation.variant;
    const role = isRuledOut(build) ? "ruled out" : roleOf(recommendation, variant);
    const lines = [...wrapLabel(inertLine(variant)), ...(role ? [isChosen ? `★ ${role}` : `(${role})`] : [])];
    const tip = [
      inertLine(variant),
      `Download: ${formatValue(size, "bytes")}`,
      `Start-up: ${formatValue(time, "s")}`,
      `Memory: ${memory === null ? "n/a" : formatValue(memory, "bytes")}`,
    ];
    return [{ variant, isChosen, size, time, lines, tip: tip.join("\n") }];
  });
}

/** Modes crowd, so their names stand in a column beside the plot, each tied to its point by a line. */
function sweepChart(points: ReturnType<typeof pointsOf>, scales: VariantScales): TopLevelSpec {
  const [bottom, top] = domainOf(points.map(({ time }) => time));
  const { height, centres } = stackLabels(
    points.map(({ time, lines }) => ({ share: (top - time) / (top - bottom), lines: lines.length })),
    LEAST_HEIGHT,
  );
  const values = points.map((point, index) => ({
    ...point,
    labelAt: top - ((centres[index] ?? 0) / height) * (top - bottom),
  }));
  const x = {
    field: "size",
    type: "quantitative",
    scale: { domain: domainOf(points.map(({ size }) => size)), nice: false, zero: false },
    axis: { ...formatted("bytes"), title: "Download" },
  } as const;
  const y = {
    field: "time",
    type: "quantitative",
    scale: { domain: [bottom, top] as number[], nice: false, zero: false },
    axis: { ...formatted("s"), title: "Start-up", tickCount: 6 },
  } as const;
  const color = { field: "variant", type: "nominal", scale: scales.color, legend: null } as const;
  const shape = { ...color, scale: scales.shape };
  const tooltip = { field: "tip" };
  const atLabel = { ...y, field: "labelAt" };
  const point = { type: "point", filled: true, size: 80, opacity: 1 } as const;
  return {
    data: { values },
    height,
    layer: [
      {
        mark: { type: "rule", opacity: 0.45 },
        encoding: { x, y, x2: { value: "width" }, y2: { field: "labelAt" }, color },
      },
      {
        transform: [{ filter: "datum.isChosen" }],
        mark: { type: "point", size: 320, color: INK, strokeWidth: 1, opacity: 1 },
        encoding: { x, y },
      },
      { mark: point, encoding: { x, y, color, shape, tooltip } },
      { mark: { ...point, size: 45, x: "width", xOffset: 6 }, encoding: { y: atLabel, color, shape, tooltip } },
      {
        mark: {
          ...{ type: "text", x: "width", dx: 14, align: "left", fontSize: 11, lineHeight: LABEL_LINE },
          dy: { expr: `(1 - length(datum.lines)) * ${LABEL_LINE / 2}` },
          fontWeight: { expr: "datum.isChosen ? 'bold' : 'normal'" },
        },
        encoding: {
          y: atLabel,
          text: { field: "lines" },
          color: { condition: { test: "datum.isChosen", value: INK }, value: MUTED },
          tooltip,
        },
      },
    ],
  };
}

/** A row of a storage's table starts with its mode. */
function scopedByMode(block: Block): Block {
  if (block.kind !== "table") return block;
  const groups = block.groups.map((group) => ({
    ...group,
    rows: group.rows.map((row) =>
      row.map((cell, column) => (column > 0 ? cell : { ...cell, scope: { variant: cell.text } })),
    ),
  }));
  return { ...block, groups };
}

function itemsOf(result: Result, recommendation: Recommendation, scales: VariantScales): Item[] {
  const { fixture, builds } = recommendation;
  const program = programOf(recommendation);
  const scenarios = result.fixtures.find(({ name }) => name === fixture)?.scenarios ?? [];
  const charts = scenarios.flatMap(({ name: scenario }): Item[] => {
    const points = pointsOf(recommendation, scenario);
    if (points.length === 0) return [];
    const title = `${program}, ${scenario}: download against start-up`;
    const scope = { fixture, scenario, metric: Object.values(SWEEP_GOALS) };
    return [{ kind: "chart", title, note: NOTE, scope, spec: sweepChart(points, scales) }];
  });
  const table = withoutBlankColumns(buildsTable(result, recommendation, `The builds of ${program}`));
  const commands = builds
    .filter(({ isRewritten }) => !isRewritten)
    .map(({ variant }): Block => ({ ...commandNotice(result, fixture, variant, `${variant}.`), tone: "muted" }));
  const folded: Item = { kind: "text", blocks: commands, foldedAs: "The command of each build", scope: { fixture } };
  return [
    ...text([{ kind: "paragraph", text: answerOf(recommendation) }, table], { fixture }),
    ...(commands.length > 0 ? [folded] : []),
    ...charts,
  ];
}

export function sweepSection(result: Result, scales: VariantScales): Section {
  const items = recommendationsOf(result).flatMap((recommendation) => itemsOf(result, recommendation, scales));
  return { title: "Sweep", items: [...items, ...text(storageSweepBlocks(result).map(scopedByMode))] };
}
