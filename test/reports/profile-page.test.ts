import { expect, test } from "vitest";
import { renderProfilePage } from "../../reports/profile/page.js";
import { change, openReport, whenDrawn } from "../support/browser.js";
import { buildProfile, buildProfiles, OWN, TOOL } from "./build-profile.js";

const MARKUP = '</script><img src="x" onerror="alert(1)">&#=';
const pageOf = (...profiles) => renderProfilePage(buildProfiles(profiles));
const box = (page, chart, name) => page.locator(`.${chart}:visible`).getByLabel(name, { exact: true });
const namesOf = (page, selector) =>
  page.locator(`${selector}:visible`).evaluateAll((boxes) => boxes.map(({ ariaLabel }) => ariaLabel));
const addressOf = (page) => Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1)));
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel);

test("the charts search and zoom by mouse and keys, and the address keeps the view", async (context) => {
  const page = await openReport(context, await pageOf(buildProfile(TOOL)));
  expect(await page.locator("#summary p").first().textContent()).toMatch(/^node@24 \(tool, help\) takes 172 ms/);
  expect(await page.locator("#summary").textContent()).not.toContain("`");
  const widthOf = async (name) => (await box(page, "flame", name).boundingBox()).width;
  expect((await widthOf("ajv/index.js")) / (await widthOf("All"))).toBeCloseTo(84 / 172, 2);
  const [part, whole] = [
    await box(page, "treemap", "ajv").boundingBox(),
    await page.locator(".treemap .boxes").boundingBox(),
  ];
  expect((part.width * part.height) / (whole.width * whole.height)).toBeCloseTo(64 / 172, 2);

  await box(page, "flame", "ajv/index.js").hover();
  expect(await page.locator("#tooltip:visible").textContent()).toMatch(/Own time: 40 ms.*84 ms.*by lib\/cli\.js/s);
  await change(page, () => box(page, "flame", "ajv/index.js").click());
  await page.keyboard.press("ArrowDown");
  await change(page, () => page.keyboard.press("Enter"));
  expect(await namesOf(page, ".flame .box")).toEqual(["ajv/compile.js", "uri-js/all.js"]);
  await change(page, () => page.keyboard.press("Escape"));
  expect(await focused(page)).toBe("ajv/compile.js");

  await change(page, () => box(page, "treemap", "ajv/compile.js").click());
  await change(page, () => page.getByRole("searchbox").fill("COMPILE"));
  expect(addressOf(page)).toEqual({ flame: "ajv/index.js", treemap: "ajv", search: "COMPILE", at: "charts" });
  await page.reload();
  await whenDrawn(page);
  expect(await page.getByRole("status").textContent()).toContain("1 module matches, with 24 ms of own time (14%)");
  expect(await namesOf(page, ".match")).toEqual(["ajv/compile.js", "ajv/compile.js"]);
  expect(await namesOf(page, ".treemap .box")).toEqual(["ajv/index.js", "ajv/compile.js"]);
  await change(page, () => page.locator(".treemap .path").getByText("All").click());
  expect(await namesOf(page, ".treemap .box")).toContain("uri-js");

  await page.locator("#tables th:visible").getByText("Own ms").click();
  const names = await page.locator("#tables td:first-child:visible").allTextContents();
  expect(names.slice(-2)).toEqual(["ajv", "Sum"]);
});

test("on a phone, names stay text, and one of 10,000 modules can be found", async (context) => {
  const marked = buildProfile([TOOL[0], [`${MARKUP}.js`, MARKUP, "bin/tool.js", 90]], {
    variant: MARKUP,
    notes: [MARKUP],
  });
  const many = Array.from({ length: 10_000 }, (_, at) => [`m${at}.js`, OWN, at ? `m${(at - 1) >> 3}.js` : null, 0.05]);
  const options = { viewport: { width: 390, height: 800 }, hasTouch: true };
  const page = await openReport(context, await pageOf(marked, buildProfile(many)), options);
  await box(page, "flame", `${MARKUP}.js`).tap();
  expect(await page.locator("#tooltip:visible").textContent()).toContain(`${MARKUP}.js\nOwn time: 90 ms`);
  await change(page, () => box(page, "flame", `${MARKUP}.js`).tap());
  expect(await namesOf(page, ".flame .box")).toEqual([`${MARKUP}.js`]);
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);

  await change(page, () => page.locator("#charts select").selectOption({ index: 1 }));
  expect(addressOf(page).profile).toBe("node@24 (tool, help)");
  expect(await page.locator(".box").count()).toBeLessThan(500);
  await change(page, () => page.locator("input:visible").fill("m9999"));
  expect(await namesOf(page, ".treemap .match")).toEqual(["10,000 smaller"]);
  await change(page, () => page.locator(".matches button").tap());
  expect(await namesOf(page, ".flame .box")).toEqual(["m9999.js"]);
});
