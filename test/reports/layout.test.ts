// What every kind of page must do on a small screen, under a finger and with long labels.
import { describe, expect, test } from "vitest";
import { HistoryBuilder } from "../../harness/compare/history/builder.js";
import { readResult } from "../../harness/store/read-result.js";
import { historyBlocks } from "../../reports/history/blocks.js";
import { renderHistoryPage } from "../../reports/history/page.js";
import { renderDocument } from "../../reports/html/document.js";
import { pageOf, renderPage } from "../../reports/html/page.js";
import { renderProfilePage } from "../../reports/profile/page.js";
import { renderTerminal } from "../../reports/terminal.js";
import { change, openReport } from "../support/browser.js";
import { buildProfile, buildProfiles, OWN, TOOL } from "./build-profile.js";
import { buildResult, NEW, OLD } from "./build-result.js";
import { loadedResult, packageOf } from "./loaded-result.js";
import { LONG_LABELS, renamed } from "./long-labels.js";
import { storageResult } from "./storage-result.js";

const { unbroken, paths, wide } = LONG_LABELS;
const phone = (width, height = 700) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });
const boxesOf = (locator) =>
  locator.evaluateAll((all) => all.map((one) => ({ text: one.textContent, ...one.getBoundingClientRect().toJSON() })));

/** For each chart, what its texts stand for and show. */
const textsOfCharts = (page) =>
  page.locator(".chart svg:visible, .boxes:visible").evaluateAll((all) =>
    all.map((chart) =>
      [...chart.querySelectorAll("text, .box > span:first-child")].map((one) => {
        const [frame, own] = [chart.getBoundingClientRect(), one.getBoundingClientRect()];
        const isOutside = own.width > 0 && (own.left < frame.left - 1 || own.right > frame.right + 1);
        const isCutInBox =
          !one.__data__ && one.parentElement.offsetWidth > 100 && one.scrollWidth > one.clientWidth + 1;
        const whole = one.__data__?.text ?? one.parentElement.ariaLabel;
        return { whole, shown: one.textContent, isClipped: isOutside || isCutInBox };
      }),
    ),
  );

/** A run at each time. `rowsAt` gives its rows. */
function historyOf(times, rowsAt, variants = [OLD, NEW]) {
  const builder = new HistoryBuilder();
  const results = times.map((time, at) => buildResult({ createdAt: `2026-01-${time}Z`, rows: rowsAt(at), variants }));
  for (const at of [...results.keys()].reverse()) builder.add(`${at}.json`, results[at]);
  return [builder.finish(), builder.newest];
}
const growing = (at) => [{ metric: "size.total", values: [9e6, 1e6 * (at + 1)] }];

describe("a history", () => {
  test("tells apart the runs of one minute or second, and keeps their order", async (context) => {
    const times = ["01T03:00:00", "02T03:00:05", "02T03:00:20.100", "02T03:00:20.700", "02T03:00:50"];
    const labels = ["2026-01-01 03:00", ...times.slice(1).map((time) => `2026-01-${time.replace("T", " ")}`)];
    const [history, newest] = historyOf(times, growing);
    expect(renderTerminal(historyBlocks(history), { color: false })).toContain(`(${labels[2]} to ${labels[3]})`);
    const page = await openReport(context, await renderHistoryPage(history, newest));
    expect(await page.innerText("#history")).toContain(`Between ${labels[2]} and ${labels[3]},`);
    expect(await page.locator('[data-key="run"] option').allTextContents()).toEqual(labels.toReversed());
    const ticks = await boxesOf(page.locator("#trends .role-axis-label text", { hasText: "2026" }));
    expect(ticks.map(({ text }) => text)).toEqual(labels.map((label) => label.replace(" ", "")));
    const steps = (await boxesOf(page.locator("#trends .role-mark line"))).map(({ x }) => x).sort((a, b) => a - b);
    expect(steps).toHaveLength(4);
    for (const [at, x] of steps.slice(1).entries()) expect(x - steps[at]).toBeGreaterThan(100);
  });

  test("says what became of the size, though small parts changed far more", async (context) => {
    const parts = ["source", "bytecode", "other"];
    const rowsAt = (at) => [
      { metric: "size.total", values: [9e6, 8e6 + at * 1e6] },
      ...parts.map((part) => ({ metric: `size.${part}`, values: [1e4, 1e4 + at * 1e5] })),
    ];
    const page = await openReport(
      context,
      await renderHistoryPage(...historyOf(["01T03:00:00", "02T03:00:00"], rowsAt)),
      {
        javaScriptEnabled: false,
      },
    );
    const words = await page.innerText("#history");
    expect(words).toContain(`The file size of ${NEW} (routes-100) is 9 MB, +1 MB (+12.5%) since 2026-01-01 03:00.`);
    expect(words).toContain(`The file size of ${OLD} (routes-100) is 9 MB, the same as at 2026-01-01 03:00.`);
    expect(words).toMatch(/^History\s+The 2 runs from .* show 1 lasting change\./);
    expect(words).toContain("Among them: size.total +12.5%");
  });
});

const measuredRows = (count) =>
  ["size.total", "size.compressed", "wall.warm", "rss.peak"].map((metric) => ({
    metric,
    values: Array.from({ length: count }, (_, at) => (metric === "wall.warm" ? 0.02 : 4e7) * (1 + at / 4)),
  }));

function sweepResult(variants) {
  const result = buildResult({ variants, rows: measuredRows(variants.length) });
  result.plan.sweep = true;
  result.fixtures[0].scenarios = [{ name: "startup", args: [] }];
  return result;
}

const PAGES = {
  result: () =>
    renderPage(
      renamed(buildResult({ variants: wide, rows: measuredRows(2) }), { startup: unbroken[0], "routes-100": paths[0] }),
    ),
  "loaded files": () =>
    renderPage(loadedResult({ [unbroken[0]]: [], [unbroken[1]]: paths.map((name) => packageOf(name, "1.0.0", 5000)) })),
  "a gate and its page map": async () => {
    const result = renamed(await readResult("test/samples/result.json"), { [OLD]: unbroken[0], [NEW]: unbroken[1] });
    const page = pageOf(result);
    return renderDocument({
      ...page,
      sections: page.sections.filter(({ title }) => ["Summary", "Page map"].includes(title)),
    });
  },
  storage: () => renderPage(storageResult(paths)),
  sweep: () => renderPage(sweepResult([...unbroken, ...paths])),
  history: () => renderHistoryPage(...historyOf(["01T03:00:00", "02T03:00:00"], growing, paths)),
  profile: () =>
    renderProfilePage(
      buildProfiles(
        unbroken.map((variant) =>
          buildProfile(
            [
              ...TOOL.slice(0, 3),
              ...paths.map((name) => [name, name, "lib/cli.js", 50]),
              [wide[0], OWN, "lib/cli.js", 9],
            ],
            { variant },
          ),
        ),
      ),
    ),
};

describe("at 320 pixels, with long labels", () => {
  test.for(Object.keys(PAGES))("the page of %s fits, and keeps names in sight and apart", async (kind, context) => {
    const page = await openReport(context, await PAGES[kind](), phone(320));
    await page.evaluate(() => {
      for (const fold of document.querySelectorAll("details")) fold.open = true;
      for (const table of document.querySelectorAll(".scroll")) table.scrollLeft = table.scrollWidth;
    });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);

    // The tables are scrolled to their ends.
    const names = await boxesOf(page.locator("td:first-child:visible, tbody th span:visible"));
    expect(names.length).toBeGreaterThan(0);
    expect(names.filter(({ left, right }) => left < 0 || right > 320)).toEqual([]);

    const charts = await textsOfCharts(page);
    expect(charts.flat().filter(({ isClipped }) => isClipped)).toEqual([]);
    const lists = await page
      .locator("select:visible")
      .evaluateAll((all) => all.map(({ options }) => [...options].map(({ text, label }) => [text, label])));
    for (const [, label] of lists.flat()) expect(label.length).toBeLessThan(45);
    const shortened = [...charts.map((texts) => texts.map(({ whole, shown }) => [whole, shown])), ...lists].map(
      (pairs) => pairs.filter(([, shown]) => shown.includes("…")),
    );
    expect(shortened.flat().length).toBeGreaterThan(0);
    for (const pairs of shortened) {
      const wholeOf = new Map(pairs.map(([whole, shown]) => [shown, whole]));
      expect(pairs.filter(([whole, shown]) => wholeOf.get(shown) !== whole)).toEqual([]);
    }
  });
});

test("a tap near a mark opens its tooltip on the screen, and another tap closes it", async (context) => {
  const page = await openReport(context, await PAGES.history(), phone(390));
  const tooltip = page.locator("#tooltip");
  const marks = [
    "#trends .mark-symbol.role-mark path",
    "#comparisons .mark-symbol.role-mark path",
    "#size .mark-rect.role-mark path",
  ];
  for (const selector of marks) {
    const mark = page.locator(selector).last();
    await mark.scrollIntoViewIfNeeded();
    const { x, y, height } = await mark.boundingBox();
    await page.touchscreen.tap(x - 3, y + height / 2);
    expect(await tooltip.isVisible()).toBe(true);
    const [{ text, left, right, top, bottom }] = await boxesOf(tooltip);
    expect(text).toContain(paths[1]);
    expect(Math.min(left, 390 - right, top, 700 - bottom)).toBeGreaterThan(0);
    await page.touchscreen.tap(4, 300);
    expect(await tooltip.isVisible()).toBe(false);
  }
});

test("the filters cover no heading and no focused control, and leave a phone's screen free", async (context) => {
  const rows = [...unbroken, ...wide].flatMap((scenario, at) =>
    measuredRows(2)
      .slice(2, 3)
      .map((row) => ({ ...row, scenario, fixture: paths[at % 2] })),
  );
  const result = buildResult({ variants: unbroken, fixture: paths[0], rows });
  for (const fixture of result.fixtures) fixture.scenarios = [...unbroken, ...wide].map((name) => ({ name, args: [] }));
  const page = await openReport(context, await renderPage(result), { viewport: { width: 820, height: 700 } });
  const barEnd = async () => (await boxesOf(page.locator(".filters")))[0].bottom;
  const topOf = async (selector) => (await boxesOf(page.locator(selector)))[0].top;
  await page.click('nav a[href="#time"]');
  expect(await barEnd()).toBeGreaterThan(60);
  expect(await topOf("#time h2")).toBeGreaterThanOrEqual(await barEnd());

  await page.locator("#time summary").evaluate((one) => scrollBy(0, one.getBoundingClientRect().top - 5));
  await page.locator("#time summary").focus();
  expect(await topOf("#time summary")).toBeGreaterThanOrEqual(await barEnd());

  await change(page, () => page.setViewportSize({ width: 844, height: 390 }));
  expect(await barEnd()).toBeLessThan(0);
});

test("reads and bytes have a heading of their own, and each device is named once", async (context) => {
  const page = await openReport(context, await renderPage(storageResult(["ajv"])), { javaScriptEnabled: false });
  const group = page.locator("#all-figures tbody", { hasText: "storage.reads" }).first();
  expect(await group.locator("th").innerText()).toBe("Slow storage");
  expect(await page.locator("#all-figures li", { hasText: "Counted by" }).innerText()).toBe(
    "Counted by: a modelled device of 1ms,125MB/s or 2ms,125MB/s for storage",
  );
});

test("a gate's outcome is in sight in a narrow window, beside a long interval", async (context) => {
  const check = {
    ...{ fixture: "routes-100", variant: NEW, scenario: "startup", metric: "wall.warm", unit: "s", from: OLD },
    ...{ limit: "+5%, and at least 16 ms", outcome: "broken", value: 0.065, referenceValue: 0.045, causes: [] },
    ...{ ratio: 1.39, low: 1.35, high: 1.47 },
  };
  const html = await renderPage(buildResult({ rows: measuredRows(2), checks: [check] }));
  const page = await openReport(context, html, phone(600));
  const [outcome] = await boxesOf(page.locator("td", { hasText: /^broken/ }));
  expect(outcome.right).toBeLessThanOrEqual(600);
});
