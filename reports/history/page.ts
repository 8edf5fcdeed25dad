import type { History } from "../../harness/results/history-types.js";
import type { Result } from "../../harness/results/schema.js";
import { renderHtml } from "../html/blocks.js";
import { renderPage } from "../html/page.js";
import { historyBlocks } from "./blocks.js";

/** The newest result's page, with the history under its title. */
export async function renderHistoryPage(history: History, newest: Result): Promise<string> {
  return (await renderPage(newest)).replace("</h1>", (title) => `${title}\n${renderHtml(historyBlocks(history))}`);
}
