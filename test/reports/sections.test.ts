import { expect, test } from "vitest";
import { readResult } from "../../harness/store/read-result.js";
import { variantScales } from "../../reports/html/look.js";
import { renderPage } from "../../reports/html/page.js";
import { depthSection } from "../../reports/html/sections/depth.js";
import { memorySection, timeSection } from "../../reports/html/sections/memory-time.js";
import { phasesSection } from "../../reports/html/sections/phases.js";
import { sizeSection } from "../../reports/html/sections/size.js";
import { change, openReport } from "../support/browser.js";
import { buildResult, NEW, OLD } from "./build-result.js";

const scales = variantScales([OLD, NEW]);
const flat = (items) =>
  items.flatMap((item) => (item.kind === "choice" ? item.options.flatMap((option) => flat(option.items)) : item));
const charts = ({ items }, title) =>
  flat(items)
    .filter((item) => item.title?.startsWith(title))
    .map(({ spec }) => spec);
const notices = ({ items }) =>
  flat(items)
    .flatMap(({ blocks = [] }) => blocks.flatMap(({ text }) => text ?? []))
    .join("\n");
const spans = ({ datasets }) => datasets.segments.map(({ part, start, end }) => [part, start, end]);
const rows = (values) => Object.entries(values).map(([metric, pair]) => ({ metric, values: pair }));

test("a section with no data has no items, and an unavailable metric gives its reason and no chart", () => {
  for (const section of [sizeSection, memorySection, timeSection, depthSection, phasesSection]) {
    expect(section(buildResult(), scales).items).toEqual([]);
  }
  const time = timeSection(buildResult({ rows: rows({ "wall.cold": ["no eviction", "no eviction"] }) }), scales);
  expect(notices(time)).toMatch(/wall\.cold.*no eviction/);
  expect(charts(time, "")).toEqual([]);
});

test("a part that is unknown on one side is not shown as having shrunk", () => {
  const sizes = { "size.payload": [100, 90], "size.source": [30, 50], "size.bytecode": [70, "unknown format"] };
  const section = sizeSection(buildResult({ rows: rows(sizes) }));
  expect(spans(charts(section, "The payload")[0]).slice(2)).toEqual([
    ["source", 0, 50],
    ["not divided", 50, 90],
  ]);
  expect(spans(charts(section, "Change")[0])).toEqual([
    ["source", 0, 20],
    ["not divided", 0, -30],
  ]);
});

test("packages fold into a dozen and the rest, and are not compared with unattributed bytes", () => {
  const result = buildResult({ rows: rows({ "size.total": [1, 1] }) });
  const share = (name, bytes) => ({ name, bytes, sourceBytes: bytes, bytecodeBytes: 0 });
  result.artifacts[0].packages = [share("gone", 500)];
  result.artifacts[1].packages = Array.from({ length: 15 }, (_, index) => share(`p${index}`, index + 1));
  const section = sizeSection(result);
  expect(charts(section, "Packages")[0].datasets.rows.at(-1)).toMatchObject({ label: "(3 more)", total: 6 });
  expect(charts(section, "Change")[0].datasets.rows[0]).toMatchObject({ label: "gone", total: -500 });
  result.artifacts[1].packages = [share("(unattributed)", 500)];
  expect(charts(sizeSection(result), "Change")).toEqual([]);
  expect(notices(sizeSection(result))).toContain(`not all bytes of ${NEW}`);
});

test("run order follows the places within a round, the control included", () => {
  const result = buildResult({
    rows: [{ metric: "wall.warm", values: [2, 1], rounds: 2, control: { positions: [1, 0] } }],
  });
  result.measurements[0].positions = [2, 1];
  result.measurements[1].positions = [0, 2];
  const points = charts(timeSection(result, scales), "In run order")[0].data.values.flatMap(({ label, at }) =>
    at.map((x) => [x, label]),
  );
  const control = `${OLD} (control)`;
  expect(points.sort(([a], [b]) => a - b).map(([, label]) => label)).toEqual([NEW, control, OLD, control, OLD, NEW]);
});

test("computed pages of two methods never share a chart", async () => {
  const result = await readResult("test/samples/bytecode-order.json");
  for (const { variant, bytecode } of result.artifacts) bytecode.depthMethod = variant === OLD ? undefined : 2;
  const titles = depthSection(result, scales).items.flatMap(({ title }) => (/computed/.test(title) ? title : []));
  expect(titles).toEqual([
    "Bytecode pages, computed: bundle-12mb",
    "Bytecode pages, computed by an earlier method: bundle-12mb",
  ]);
});

test("computed pages stand apart from measured ones", async () => {
  const result = await readResult("test/samples/bytecode-order.json");
  const section = depthSection(result, scales);
  const { depths } = result.artifacts.find(
    ({ fixture, variant }) => fixture === "bundle-12mb" && variant === OLD,
  ).bytecode;
  expect(charts(section, "Bytecode pages, computed")[0].data.values[0].value[0]).toBe(depths[0].pages * 4096);
  expect(charts(section, "Touched bytecode, measured").map(({ data }) => data.values[0].at)).toEqual([
    ["depth-0", "depth-1", "depth-2", "depth-all"],
  ]);
});

test("phases name their route and what they lack, and the slowest modules follow a choice", async (context) => {
  const page = await openReport(context, await renderPage(await readResult("test/samples/module-phases.json")));
  const section = page.locator("#module-phases");
  expect(await section.locator("svg").first().textContent()).toContain("by V8's function log; compile only");
  expect(await section.innerText()).toMatch(/\(n\/a\): phase\.link, phase\.evaluate of deno@2\.9\.6.*takes no cache/);
  await change(page, () => section.locator("select").selectOption("bun@1.5.0"));
  expect(await section.locator("figure:visible").last().textContent()).toMatch(/modules: bun@1\.5\.0,.*entry\.mjs/);
});
