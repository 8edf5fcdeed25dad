import type { Scope, TableCell } from "../../blocks.js";
import { left, right } from "../../comparison/tables.js";
import type { Item } from "../content.js";
import { type Bar, type BarSet, type BarStyle, textOf } from "./bars.js";

/** Admits what any of them admits. */
export function unionOf(scopes: readonly Scope[]): Scope {
  const keys = (["fixture", "scenario", "variant", "metric"] as const).filter((key) =>
    scopes.every((scope) => scope[key]),
  );
  return Object.fromEntries(keys.map((key) => [key, [...new Set(scopes.flatMap((scope) => scope[key] ?? []))]]));
}

/** The same figures, for the keyboard and for a page without JavaScript. */
export function barTable(foldedAs: string, sets: readonly BarSet[], style: BarStyle): Item[] {
  const filled = sets.filter(({ bars }) => bars.some(({ total }) => total !== null));
  if (filled.length === 0) return [];
  const all = filled.flatMap(({ bars }) => bars);
  const used = Object.keys(style.parts).filter((part) => all.some(({ values }) => values[part]));
  const isTotal = (part: string) => all.every(({ values, total }) => (values[part] ?? null) === total);
  const parts = used.filter((part) => used.length > 1 || !isTotal(part));
  const cells = ({ label, remark, variant, values, total }: Bar, { scope, isChange }: BarSet): TableCell[] => [
    { text: remark ? `${label} (${remark})` : label, scope: { ...scope, variant } },
    ...[...parts.map((part) => values[part]), total].map((value) => ({
      text: value === undefined ? "" : textOf(value, { ...style, isChange }),
    })),
  ];
  const columns = [left(style.heads[0]), ...parts.map(right), right(style.heads[1])];
  const groups = filled.map((set) => ({ title: set.title, rows: set.bars.map((bar) => cells(bar, set)) }));
  const scope = unionOf(filled.map((set) => set.scope));
  return [{ kind: "text", foldedAs, scope, blocks: [{ kind: "table", columns, groups }] }];
}
