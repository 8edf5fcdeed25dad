// What a reader does on a page, and what its address then brings back.
import { expect, test } from "vitest";
import { HistoryBuilder } from "../../harness/compare/history/builder.js";
import { readResult } from "../../harness/store/read-result.js";
import { renderHistoryPage } from "../../reports/history/page.js";
import { text } from "../../reports/html/content.js";
import { renderDocument } from "../../reports/html/document.js";
import { pageOf } from "../../reports/html/page.js";
import { renderProfilePage } from "../../reports/profile/page.js";
import { repeatCommand } from "../../reports/repeat-command.js";
import { change, openReport, whenDrawn } from "../support/browser.js";
import { nightlyResults } from "../support/history.js";
import { buildProfile, buildProfiles, TOOL } from "./build-profile.js";

const result = await readResult("test/samples/bytecode-order.json");
const whole = pageOf(result);
/** Each chart takes time to draw, so a test opens only the sections that it needs. */
const pageWith = (titles, ...more) =>
  renderDocument({ ...whole, sections: [...more, ...whole.sections.filter(({ title }) => titles.includes(title))] });

const hashOf = (page) => new URL(page.url()).hash;
const edit = (page, hash) => change(page, () => page.evaluate((next) => location.assign(next), hash));
const topOf = async (locator) => (await locator.boundingBox()).y;
const button = (within, name) => within.getByRole("button", { name, exact: true });
const firstColumn = (table) => table.locator("td:first-child:visible").allTextContents();

/** As from a link: the browser remembers nothing of the earlier visit. */
async function reopen(page, hash = hashOf(page)) {
  const address = Object.assign(new URL(page.url()), { hash });
  await page.goto("about:blank");
  await page.goto(address.href);
  await whenDrawn(page);
}

async function expectAtTop(locator, within = 120) {
  expect(await topOf(locator)).toBeGreaterThanOrEqual(0);
  expect(await topOf(locator)).toBeLessThan(within);
}

test("every command has a button that copies it, by keyboard too, and says so", async (context) => {
  const advice = text([{ kind: "notice", tone: "muted", text: "n/a: run `bench doctor` for <what> it needs." }]);
  const html = await pageWith(["Provenance"], { title: "Advice", items: advice });
  const page = await openReport(context, html, { permissions: ["clipboard-read", "clipboard-write"] });
  const copied = async (copy) => {
    await copy.press("Enter");
    await expect.poll(() => copy.textContent()).toBe("Copied");
    return page.evaluate(() => navigator.clipboard.readText());
  };
  expect(await copied(page.locator("#advice button"))).toBe("bench doctor");
  expect(await copied(page.locator("#provenance .copy").first())).toBe(repeatCommand(result.plan));
  expect(await page.locator("#provenance pre + .copy").count()).toBe(1 + result.artifacts.length);

  await page.evaluate(() => delete Navigator.prototype.clipboard);
  await page.click("#advice button");
  expect(await page.textContent("#advice button")).toContain("Ctrl+C");
  expect(await page.evaluate(() => String(getSelection()))).toBe("bench doctor");
});

test("a section, a sort and open details come back, below charts that draw late", async (context) => {
  const chart = { kind: "chart", title: "Tall", spec: { data: { values: [{}] }, mark: "point", height: 900 } };
  const html = await pageWith(["All figures", "Provenance"], { title: "Charts", items: [chart, chart] });
  // Not every browser makes up by itself for what grows above the screen.
  const page = await openReport(context, html.replace("</style>", "* { overflow-anchor: none }</style>"));
  const [section, folded] = [page.locator("#all-figures"), page.locator("#provenance details").last()];
  await page.click("nav >> text=All figures");
  await reopen(page);
  await expectAtTop(section);

  const table = folded.locator("table");
  await folded.locator("summary").click();
  const unsorted = await firstColumn(table);
  await button(table, "Metric").click();
  await table.locator("thead button").first().click();
  const descending = await firstColumn(table);
  expect(descending[0]).toBe("touched.total");
  await page.goBack();
  await expect.poll(() => firstColumn(table)).toEqual(descending.toReversed());
  await page.goBack();
  await expect.poll(() => firstColumn(table)).toEqual(unsorted);
  await page.goBack();
  await expect.poll(() => table.isVisible()).toBe(false);
  await page.evaluate(() => history.go(3));
  await expect.poll(() => firstColumn(table)).toEqual(descending);
  await reopen(page);
  expect(await firstColumn(table)).toEqual(descending);
  await expectAtTop(table);

  // A released page's link to a section.
  await edit(page, "#all-figures");
  await expectAtTop(section);
  await page.mouse.wheel(0, 333);
  await page.waitForFunction(() => history.state);
  const scrolled = await topOf(section);
  expect(scrolled).toBeLessThan(0);
  await page.reload();
  await whenDrawn(page);
  expect(Math.abs((await topOf(section)) - scrolled)).toBeLessThan(2);
  expect(await page.isVisible("#lacks")).toBe(false);
});

test("the page map's zoom is in the address, and a double click or a button resets it", async (context) => {
  const page = await openReport(context, await pageWith(["Page map"]), { hash: "#fixture=libs-12&metric=resident" });
  const map = page.locator("figure:visible");
  const ticks = async () => new Set(await map.locator(".role-axis-label text").allTextContents());
  const unzoomed = await ticks();
  await map.getByLabel("Zoom level").fill("3");
  await map.getByLabel("Position").fill("40");
  await expect.poll(() => hashOf(page)).toContain("=3_40");
  const [zoomed, hash] = [await ticks(), hashOf(page)];
  expect(zoomed).not.toEqual(unzoomed);
  await reopen(page);
  expect(await ticks()).toEqual(zoomed);

  // A hand is never quite still.
  const { x, y } = await map.locator(".pieces_marks").boundingBox();
  await page.mouse.click(x + 300, y + 20);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.move(x + 302, y + 20);
  await page.mouse.up({ clickCount: 2 });
  await expect.poll(ticks).toEqual(unzoomed);
  expect(hashOf(page)).not.toContain("zoom");
  await change(page, () => page.goBack());
  expect(await ticks()).toEqual(zoomed);
  await button(map, "Reset zoom").press("Enter");
  await expect.poll(ticks).toEqual(unzoomed);

  await edit(page, hash.replace("=3_40", "=99_40"));
  expect(await page.innerText("#lacks")).toContain("no zoom “99_40”");
  expect(await ticks()).toEqual(unzoomed);
});

test("what the page does not have is named as text, over the full view", async (context) => {
  const page = await openReport(context, await pageWith(["All figures"]));
  const rows = () => page.locator("tr:visible").count();
  const [all, hostile] = [await rows(), "<img src=x onerror=alert(1)>"];
  await reopen(page, `#variant=${encodeURIComponent(`${hostile}\u202e`)}&at=all-figures&sort.gone=x&colour=red`);
  expect(await page.innerText("#lacks p")).toBe(
    `This page has no variant “${hostile}\\u202e”, no table “gone” to sort, and no setting “colour=red”, ` +
      "so it ignores those parts of the address.",
  );
  await expectAtTop(page.locator("#lacks"), page.viewportSize().height - 30);
  expect([await rows(), await page.locator("img").count()]).toEqual([all, 0]);
  await button(page, "Dismiss").click();
  expect([hashOf(page), await page.isVisible("#lacks")]).toEqual(["#at=all-figures", false]);
});

test("filters offer only what matches, and can be cleared", async (context) => {
  const page = await openReport(context, await pageWith(["All figures"]));
  const offered = (key) => page.locator(`.filters [data-key="${key}"] option:not([hidden])`).allTextContents();
  const [first, second] = result.fixtures;
  const [own, others] = [first, second].map(({ scenarios }) => scenarios.map(({ name }) => name));
  const [foreign, all] = [others.find((name) => !own.includes(name)), await page.locator("tr:visible").count()];
  await change(page, () => page.selectOption('[data-key="fixture"]', first.name));
  expect(await offered("scenario")).toEqual(["All", ...own]);
  expect(await offered("metric")).toContain("size.total");
  await change(page, () => button(page, "Clear filters").click());
  expect(await offered("scenario")).toContain(foreign);

  await edit(page, `#fixture=${first.name}&scenario=${foreign}`);
  const note = page.locator("#nothing");
  expect(await note.innerText()).toContain(`Nothing matches the fixture “${first.name}” and the scenario “${foreign}”`);
  await change(page, () => button(note, "Clear filters").click());
  expect([await page.locator("tr:visible").count(), await note.isVisible()]).toEqual([all, false]);
});

test("a history reopens on the two runs that were chosen", async (context) => {
  const builder = new HistoryBuilder();
  const step = { at: 2, version: "9.9.9", metrics: ["wall.warm"], factor: 1.5 };
  for (const night of nightlyResults(4, { step })) builder.add(night.createdAt, night);
  const html = await renderHistoryPage(builder.finish(), builder.newest);
  const page = await openReport(context, html, { hash: "#metric=wall.warm" });
  const section = page.locator("#two-runs");
  await change(page, () => page.selectOption('[data-key="run"]', "2026-01-03T0300"));
  await change(page, () => page.selectOption('[data-key="versus"]', "2026-01-01T0300"));
  await reopen(page);
  await expectAtTop(section);
  expect(await section.innerText()).toMatch(/Older: 2026-01-01.*Newer: 2026-01-03/);

  await button(section.locator("table").last(), "Change").click();
  await reopen(page);
  expect(await section.locator("[aria-sort]").textContent()).toBe("Change");
  expect(await page.isVisible("#lacks")).toBe(false);

  // As a released page wrote it.
  await edit(page, "#metric=wall.warm&run=2026-01-03T0300&versus=1999-01-01T0300");
  await expectAtTop(section);
  expect(await page.innerText("#lacks")).toContain("no run “1999-01-01T0300”");
});

test("a profile's zooms reset by a double click or a button, and its search clears", async (context) => {
  const html = await renderProfilePage(buildProfiles([buildProfile(TOOL)]));
  const page = await openReport(context, html, { hash: "#flame=ajv/index.js&treemap=ajv&search=nothing" });
  await change(page, () => button(page, "Clear search").click());
  const before = hashOf(page);
  await change(page, () => page.locator(".flame").getByLabel("ajv/compile.js").dblclick({ delay: 40 }));
  expect(hashOf(page)).toBe("#treemap=ajv&at=charts.flame");
  await change(page, () => page.goBack());
  expect(hashOf(page)).toBe(before);
  await change(page, () => button(page.locator(".flame"), "Reset zoom").press("Enter"));
  await change(page, () => page.locator(".treemap").getByLabel("ajv/compile.js").dblclick());
  expect(hashOf(page)).toBe("#at=charts.treemap");
  await reopen(page, "#treemap=left-pad&at=charts.treemap");
  await expectAtTop(page.locator(".treemap"));
  expect(await page.innerText("#lacks")).toContain("no package “left-pad” to zoom to");
});
