// An answer, fitted to one screen of a terminal.
import { join } from "shlex";
import type { Block } from "../blocks.js";
import { inertLine } from "../inert.js";
import { listOf } from "../list.js";
import { renderTerminal } from "../terminal.js";
import { type Answer, type Passage, TRUST_LEAD } from "./answer.js";
import { foldCommand } from "./fold-command.js";
import { counted } from "./verdict.js";

/** Of a screen of 30. Two are for the line on standard error that says where the page was saved. */
const MOST_LINES = 28;
/** So that one long text or command leaves room for the others. */
const MOST_TEXT_LINES = 5;
const MOST_COMMAND_LINES = 16;
/** These come before the second finding, and the other warnings after the last. */
const FIRST_WARNINGS = 2;

export interface ScreenOptions {
  color: boolean;
  /** The arguments of the `bench` command that reads the same results again. */
  source?: readonly string[];
  /** What the reader types to start coldbench, where that is more than `bench`. */
  launcher?: string;
}

/** What is kept or left out as one: a passage's lead, or the item with this index. */
interface Piece {
  passage: Passage;
  item?: number;
}

const leadOf = (passage: Passage): Piece => ({ passage });
const itemsOf = (passage: Passage): Piece[] => passage.items.map((_, item) => ({ passage, item }));
/** Every passage's first item, then every second one. */
const itemsInTurn = (passages: readonly Passage[]): Piece[] =>
  passages.flatMap(itemsOf).sort((a, b) => (a.item ?? 0) - (b.item ?? 0));

/** The order in which pieces get room. An item always follows its own lead, and the items before it. */
function byImportance({ verdict, problems, findings, warnings }: Answer, trust: Passage): Piece[] {
  const doubts = itemsOf(trust);
  const first = findings.slice(0, 1);
  const firstDoubts = Math.min(FIRST_WARNINGS, Math.max(1, warnings.length));
  // A warning can say that a check held only because it saw nothing.
  const qualifying = verdict ? Math.min(1, warnings.length) : 0;
  const details = [...first.flatMap(itemsOf), ...itemsInTurn(findings.slice(1))];
  return [
    ...(verdict ? [leadOf(verdict)] : []),
    ...problems.flatMap((passage) => [leadOf(passage), ...itemsOf(passage).slice(0, 1)]),
    ...doubts.slice(0, qualifying),
    ...itemsInTurn(problems).filter(({ item }) => item !== 0),
    ...first.map(leadOf),
    ...doubts.slice(qualifying, firstDoubts),
    ...findings.slice(first.length).map(leadOf),
    ...doubts.slice(firstDoubts, warnings.length),
    ...details,
    ...doubts.slice(Math.max(firstDoubts, warnings.length)),
  ];
}

function textLines(block: Block, color: boolean): string[] {
  const lines = renderTerminal([block], { color }).slice(0, -1).split("\n");
  if (lines.length <= MOST_TEXT_LINES) return lines;
  const kept = lines.slice(0, MOST_TEXT_LINES - 1);
  return [...kept, `  (${counted(lines.length - kept.length, "more line")} left out)`];
}

const launched = (command: string, launcher = "bench"): string => command.replace(/^bench(?= )/, launcher);

function commandLines(command: string): string[] | undefined {
  const lines = foldCommand(command);
  return lines && lines.length <= MOST_COMMAND_LINES ? lines : undefined;
}

function pieceLines(
  { passage: { lead, tone, items, command }, item }: Piece,
  { color, launcher }: ScreenOptions,
): string[] {
  if (item !== undefined) return textLines({ kind: "list", items: items.slice(item, item + 1) }, color);
  return [
    ...textLines(tone ? { kind: "notice", tone, text: lead } : { kind: "paragraph", text: lead }, color),
    ...(command === undefined
      ? []
      : (commandLines(launched(command, launcher)) ?? ["    (This command does not fit here. The page has it.)"])),
  ];
}

function leftOutSentence(left: readonly Piece[], answer: Answer, trust: Passage): string {
  const [problems, findings] = [new Set(answer.problems), new Set(answer.findings)];
  const leads = left.filter(({ item }) => item === undefined).map(({ passage }) => passage);
  const hidden = new Set(leads);
  const items = left.filter(({ passage }) => !hidden.has(passage));
  const isWarning = ({ passage, item = 0 }: Piece) => passage === trust && item < answer.warnings.length;
  const ofProblems = items.filter(({ passage }) => problems.has(passage)).length;
  const warnings = items.filter(isWarning).length;
  const losses = leads.filter(({ hasLoss }) => hasLoss).length;
  const counts: [number, string, string?][] = [
    [leads.filter((passage) => problems.has(passage)).length, "more problem"],
    [ofProblems, "more line", " on the problems above"],
    [
      leads.filter((passage) => findings.has(passage)).length,
      "finding",
      losses > 0 ? ` (${losses} with something worse)` : "",
    ],
    [warnings, "warning"],
    [items.length - ofProblems - warnings, "detail"],
  ];
  const parts = counts.flatMap(([count, noun, rest = ""]) => (count > 0 ? counted(count, noun) + rest : []));
  return parts.length > 0 ? `This leaves out ${listOf(parts)}. ` : "";
}

/** The command that shows every table, where it can be pasted and leaves room for the answer. */
function moreLines({ source, launcher }: ScreenOptions): string[] | undefined {
  if (!source || source.some((word) => inertLine(word) !== word)) return undefined;
  const lines = foldCommand(launched(join(["bench", ...source, "--format", "table"]), launcher));
  return lines && lines.length <= MOST_TEXT_LINES ? lines : undefined;
}

/** At most `MOST_LINES` lines of 100 columns. The least important pieces are left out, and counted. */
export function renderScreen(answer: Answer, options: ScreenOptions): string {
  const { color, source } = options;
  const trust: Passage = { lead: TRUST_LEAD, items: [...answer.warnings, ...answer.notes] };
  const pieces = byImportance(answer, trust);
  const rendered = pieces.slice(0, MOST_LINES).map((piece) => ({ ...piece, lines: pieceLines(piece, options) }));
  const shown = new Set(rendered.map(({ passage }) => passage));
  const passages = [answer.verdict ?? [], answer.problems, answer.findings, trust]
    .flat()
    .filter((one) => shown.has(one));
  const command = moreLines(options);
  const linesWith = (count: number): string[] => {
    const body = passages.flatMap((passage) => {
      const lines = rendered.slice(0, count).flatMap((piece) => (piece.passage === passage ? piece.lines : []));
      return lines.length === 0 ? [] : [...(passage === trust ? [TRUST_LEAD] : []), ...lines, ""];
    });
    const more = `To see every figure, run${command ? ":" : ` bench ${source?.[0] ?? "report"} with --format table.`}`;
    const text = leftOutSentence(pieces.slice(count), answer, trust) + more;
    return [...body, ...textLines({ kind: "paragraph", text }, color), ...(command ?? [])];
  };
  let count = rendered.length;
  while (linesWith(count).length > MOST_LINES) count--;
  return `${linesWith(count).join("\n")}\n`;
}
