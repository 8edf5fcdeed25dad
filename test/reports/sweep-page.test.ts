import { expect, test } from "vitest";
import { renderPage } from "../../reports/html/page.js";
import { openReport } from "../support/browser.js";
import { sweptResult } from "../support/swept.js";

test("a sweep's page names one build, merges modes with the same bytes, and has each build's command", async (context) => {
  const same = { size: 49, time: 59, sha256: "same" };
  const modes = { bun: same, "bun:no-bytecode": { size: 40, time: 100 }, "bun:no-splitting": same, "bun:cjs": {} };
  const failures = [{ kind: "build-failed", fixture: "cli.js", variant: "bun:cjs", scenario: null, message: "no" }];
  const page = await openReport(context, await renderPage(sweptResult(modes, { failures })));
  const section = page.locator("#sweep");
  expect(await section.innerText()).toContain("Ship cli.js as bun. It starts 41% sooner than plain");
  expect(await page.locator("body").innerText()).not.toMatch(/unbeaten/i);
  const rows = await section
    .locator("tbody tr")
    .evaluateAll((all) => all.map(({ cells }) => [0, 1, 5].map((column) => cells[column].textContent)));
  expect(rows).toEqual([
    ["bun", "recommended", "bun:no-splitting"],
    ["bun:no-bytecode", "better for size; plain", ""],
    ["bun:cjs", "ruled out: its build failed", ""],
  ]);
  await section.getByText("The command of each build").click();
  expect(await section.locator("pre:visible").count()).toBe(2);
  expect(await section.locator("pre").first().innerText()).toContain("bin/bun build --compile ./cli.js");
});

test("the labels of a crowded sweep are whole and apart on a phone", async (context) => {
  const variants = Array.from(
    { length: 12 },
    (_, index) => `bun@1.4.0-canary.20260827.1:minify,bytecode-depth=${index}`,
  );
  const modes = variants.map((label, index) => [label, index === 3 ? { size: 20, time: 10 } : { size: 40, time: 20 }]);
  const html = await renderPage(sweptResult(Object.fromEntries(modes)));
  const page = await openReport(context, html, { viewport: { width: 390, height: 800 } });
  await page.locator("#sweep figure").scrollIntoViewIfNeeded();
  const marks = page.locator("#sweep .role-mark text");
  await marks.first().waitFor();
  const labels = await marks.evaluateAll((all) =>
    all.map((one) => ({ text: one.textContent, ...one.getBoundingClientRect().toJSON() })),
  );
  expect(labels.map(({ text }) => text)).toEqual(variants.with(3, `${variants[3]}★ recommended`));
  labels.sort((a, b) => a.top - b.top);
  for (const [index, { top, right }] of labels.entries()) {
    expect(top).toBeGreaterThanOrEqual(labels[index - 1]?.bottom ?? 0);
    expect(right).toBeLessThan(390);
  }
});
