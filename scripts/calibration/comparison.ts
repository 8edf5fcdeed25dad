import type { SourceProfile } from "./source-profile.js";

/** A label, and the figure for one program. */
export type Figure = [string, string];

const QUANTILES = [10, 25, 50, 75, 90, 99, 99.9];
const STATEMENTS = {
  return: /^Return/,
  if: /^If/,
  expression: /^Expression/,
  variable: /^Variable/,
  function: /^Function/,
  loop: /^(For|While|DoWhile)/,
  switch: /^Switch/,
};
const EXPRESSIONS = {
  member: /^Member/,
  call: /^(Call|New)/,
  operator: /^(Binary|Unary|Logical|Conditional|Update)/,
  assignment: /^Assignment/,
  literal: /^(Array|Object)/,
};
const COMMONEST = 100;

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);
const whole = (value: number): string => Math.round(value).toLocaleString("en-US");
const percent = (part: number, all: number): string => `${Math.round((100 * part) / all)}%`;

function mix(name: string, counts: Map<string, number>, kinds: Record<string, RegExp>, megabytes: number): Figure {
  const count = (kind: RegExp) => sum([...counts].map(([type, times]) => (kind.test(type) ? times : 0)));
  const cells = Object.values(kinds).map((kind) => whole(count(kind) / megabytes));
  return [`${name} per MB: ${Object.keys(kinds).join(" / ")}`, cells.join(" / ")];
}

function repetition(name: string, counts: Map<string, number>, megabytes: number): Figure {
  const descending = [...counts.values()].sort((one, other) => other - one);
  const uses = sum(descending);
  const cells = [whole(uses / megabytes), whole(counts.size), percent(sum(descending.slice(0, COMMONEST)), uses)];
  return [`${name}: uses per MB / distinct / share of the commonest ${COMMONEST}`, cells.join(" / ")];
}

export function sourceFigures(profile: SourceProfile): Figure[] {
  const { bytes, ownBytes, functionsByDepth } = profile;
  const megabytes = bytes / 1e6;
  const sizes = QUANTILES.map((at) => whole(ownBytes[Math.floor((ownBytes.length * at) / 100)] ?? 0));
  return [
    ["Bytes / syntax nodes / functions", [bytes, profile.nodes, ownBytes.length].map(whole).join(" / ")],
    [`A function's own bytes, percentiles ${QUANTILES.join(" / ")}`, sizes.join(" / ")],
    ["Functions at each depth from 1", functionsByDepth.map(whole).join(" / ")],
    mix("Statements", profile.statements, STATEMENTS, megabytes),
    mix("Expressions", profile.expressions, EXPRESSIONS, megabytes),
    repetition("Variables", profile.variables, megabytes),
    repetition("Properties", profile.properties, megabytes),
    repetition("Strings", profile.strings, megabytes),
  ];
}
