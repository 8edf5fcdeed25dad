import { expect, test } from "vitest";
import { readResult } from "../../harness/store/read-result.js";
import { renderPage } from "../../reports/html/page.js";
import { change, openReport } from "../support/browser.js";
import { NEW } from "./build-result.js";

const openSample = async (context, name) =>
  openReport(context, await renderPage(await readResult(`test/samples/${name}.json`)));
const TALLY = /\d+ (comparisons|better|worse)/;

test("a page with a build that is compiled ahead opens with what that gains and costs", async (context) => {
  const page = await openSample(context, "aot");
  expect(await page.locator("#summary p").first().innerText()).toBe(
    "Against bun@1.5.0:no-bytecode on typed-app, compiling ahead of time (bun@1.5.0:aot) cuts start-up time by up to " +
      '76.6%, peak memory by up to 40.3% (in "all" and "sustained") and file size by 55.4%, but raises peak memory by ' +
      '21.9% (in "startup") and build time from 84.2 ms to 666 ms (timed once).',
  );
  expect(await page.locator("#summary").textContent()).not.toMatch(TALLY);
});

test("a page of module phases opens with the phase that each cache saves", async (context) => {
  const page = await openSample(context, "module-phases");
  const [node, deno, bun] = await page.locator("#summary p").allInnerTexts();
  expect(node).toContain("the cache of node@24:compile-cache cuts the time to compile modules by 39.6%.");
  expect(deno).toContain("the cache of deno@2.9.6 cannot be judged");
  expect(bun).toContain("seems to save most in linking modules (from 57.6 ms to 18.8 ms)");
  expect(bun).toContain("no verdict");
  expect(await page.locator("#summary").textContent()).not.toMatch(TALLY);
});

test("filtered rows of charts and tables still name their metric", async (context) => {
  const result = await readResult("test/samples/module-info.json");
  const page = await openReport(context, await renderPage(result));
  await change(page, () =>
    page.goto(`${page.url()}#fixture=routes-100&scenario=startup&variant=${NEW}&metric=wall.warm`),
  );
  const firstCells = (section) => page.locator(`${section} tr:visible td:first-child`).allTextContents();
  expect(await page.locator("#all-figures tbody th:visible").allTextContents()).toEqual(["Time: wall.warm"]);
  expect(await firstCells("#suite")).toEqual(["startup time", "startup time"]);
  expect(await page.locator("#comparisons figure:visible .role-mark text").allTextContents()).toEqual([
    "wall.warm",
    expect.stringMatching(/%, \w+$/),
    NEW,
  ]);
});
