import { spawn } from "node:child_process";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { historyBlocks } from "../../reports/history/blocks.js";
import { renderResult } from "../../reports/index.js";
import { inertLine } from "../../reports/inert.js";
import { historySummary } from "../../reports/summary.js";
import { HistoryBuilder } from "../compare/history/builder.js";
import { UsageError } from "../model/errors.js";
import type { History } from "../model/history.js";
import type { Result } from "../model/result.js";
import { type SweepChoice, withSweepChoice } from "../plan/sweep-choice.js";
import { isShippedBaseline, loadResultOrBaseline } from "../store/baselines.js";
import { addStoredFiles, resultFilesIn } from "../store/history-files.js";
import { saveFile } from "../store/save-result.js";
import { makeOutFolder } from "./out-folder.js";
import { asArgument, formatOf, launcher, print, type ResultFormatFlag, wantsColor } from "./output.js";

interface ReportFlags extends ResultFormatFlag, SweepChoice {
  out?: string;
  open?: boolean;
}

interface Subject {
  /** With a history, its newest. */
  result: Result;
  history?: History;
}

/** The files of a folder of results, or null where `name` stands for one result. */
async function storedFiles(name: string): Promise<string[] | null> {
  if (!(await stat(name).catch(() => null))?.isDirectory()) return null;
  const files = await resultFilesIn(name);
  // A folder without results may only share its name with a baseline.
  return files.length === 0 || (files.length === 1 && files[0] === join(name, "result.json")) ? null : files;
}

async function load(names: readonly string[]): Promise<Subject> {
  const builder = new HistoryBuilder();
  for (const name of names) {
    const files = await storedFiles(name);
    if (files) await addStoredFiles(builder, files);
    else if (names.length === 1) return { result: await loadResultOrBaseline(name) };
    else builder.add(name, await loadResultOrBaseline(name));
  }
  if (builder.newest) return { result: builder.newest, history: builder.finish() };
  const reasons = builder.skipped.map(({ message }) => `\n  ${inertLine(message)}`).join("");
  throw new UsageError(`There is no complete result in ${names.join(", ")}. Make one with bench run.${reasons}`);
}

async function printSubject({ result, history }: Subject, names: readonly string[], flags: ReportFlags): Promise<void> {
  const format = formatOf(flags);
  const choice = [
    ...(flags.prefer ? ["--prefer", flags.prefer] : []),
    ...(flags.budget ?? []).flatMap((budget) => ["--budget", budget]),
  ];
  const options = {
    color: wantsColor(),
    source: ["report", ...names.map(asArgument), ...choice],
    launcher: launcher(),
  };
  if (history && format === "summary") {
    process.stdout.write(historySummary(history, result, options));
    return;
  }
  if (history && (format === "table" || format === "markdown")) {
    print({ format }, history, historyBlocks(history));
    process.stdout.write("\n");
  } else if (history) {
    for (const { message } of history.skipped) console.error(`Skipped: ${inertLine(message)}`);
    if (format === "json") return print({ format }, history, []);
  }
  process.stdout.write(await renderResult(format, result, options));
}

async function pageOf({ result, history }: Subject): Promise<string> {
  if (history) return (await import("../../reports/history/page.js")).renderHistoryPage(history, result);
  return (await import("../../reports/html/page.js")).renderPage(result);
}

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer.exe" };

function openInBrowser(page: string): void {
  const opener = OPENERS[process.platform] ?? "xdg-open";
  // Not waited for: the opener may last as long as the browser does.
  spawn(opener, [pathToFileURL(page).href], { detached: true, stdio: "ignore" })
    .on("error", () => console.error(`Cannot start ${opener}. Open ${page} in a browser yourself.`))
    .unref();
}

export async function report(names: string[], flags: ReportFlags): Promise<void> {
  // By default V8 lets its heap grow to four times what is live, and a large result makes much garbage.
  setFlagsFromString("--heap-growing-percent=20");
  const loaded = await load(names);
  const subject = { ...loaded, result: withSweepChoice(loaded.result, flags) };
  const page = join(await makeOutFolder(flags.out), "index.html");
  await printSubject(subject, names, flags);
  await saveFile(page, await pageOf(subject));
  if (names.length === 1 && (await isShippedBaseline(names[0] ?? "")))
    console.error(`\n${names[0]} is a baseline that ships with coldbench. It was not measured on this machine.`);
  console.error(`\nSaved ${page}.`);
  if (flags.open) openInBrowser(page);
}
