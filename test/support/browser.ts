import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { scratch } from "./bun.js";
import { needs } from "./needs.js";

let browser;
afterAll(async () => (await browser)?.close());

export const whenDrawn = (page) => page.waitForSelector('body[data-state="drawn"]');

/** Does something that changes the address, and waits until the page has followed. */
export async function change(page, action) {
  await page.evaluate(() => document.body.removeAttribute("data-state"));
  await action();
  await whenDrawn(page);
}

/** Opens a report from disk in real Chromium. The test fails on any console error, dialog or request. */
export async function openReport(context, html, { hash = "", ...options } = {}) {
  browser ??= chromium.launch({ executablePath: needs(context, "chromium") });
  const path = join(scratch("report"), "index.html");
  writeFileSync(path, html);
  const page = await (await browser).newPage(options);
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url().startsWith(pathToFileURL(path).href) || problems.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(pathToFileURL(path).href + hash);
  if (options.javaScriptEnabled !== false) await whenDrawn(page);
  return page;
}
