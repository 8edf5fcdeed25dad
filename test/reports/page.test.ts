import { expect, test } from "vitest";
import { renderPage } from "../../reports/html/page.js";
import { buildResult, NEW } from "./build-result.js";

const pageOf = (metrics, values = [2e6, 1e6], rest = {}) =>
  renderPage(buildResult({ rows: metrics.map((metric) => ({ metric, values })), ...rest }));
const captions = (page) => [...page.matchAll(/<figcaption>(.*?)</g)].map(([, caption]) => caption);

test("the page has failures, four charts, the tables and the provenance, and requests nothing", async () => {
  const failures = [{ kind: "wrong-output", fixture: "routes-100", variant: NEW, scenario: null, message: "x" }];
  const metrics = ["size.source", "size.bytecode", "touched.payload", "resident.payload", "rss.file", "decode.load"];
  const page = await pageOf(metrics, undefined, { failures });
  expect(page.match(/<svg/g)).toHaveLength(4);
  expect(page).toMatch(/Wrong output.*<svg.*2 MB \+ 2 MB.*<table.*Provenance.*a{64}/s);
  expect(page).toContain("default-src 'none'");
  expect(page).not.toMatch(/<script|<link|\b(src|href)=|url\(/);
});

test("a chart without data is left out", async () => {
  expect(captions(await pageOf(["size.total", "cpu"]))).toEqual(["Size"]);
  expect(captions(await pageOf(["decode.load"], ["no engine", "no engine"]))).toEqual([]);
});

test("an unavailable bar says n/a", async () => {
  expect(await pageOf(["decode.load"], [0.002, "no engine"])).toMatch(/<text[^>]*>n\/a<\/text>/);
});

test("a variant keeps its colour in every chart", async () => {
  const page = await pageOf(["size.total", "rss.peak"]);
  const [first, second, ...later] = [...page.matchAll(/"bar"[^>]* fill="(#\w+)"/g)].map(([, color]) => color);
  expect(first).not.toBe(second);
  expect(later).toEqual([first, second]);
});

test("the parts of a stack lie end to end, and a legend names them", async () => {
  const page = await pageOf(["size.source", "size.bytecode"]);
  const bars = [...page.matchAll(/"bar" d="M([\d.]+),[\d.]+h([\d.]+)/g)].map((bar) => bar.slice(1).map(Number));
  expect(bars.flat()).toEqual([0, 200, 200, 200, 0, 100, 100, 100]);
  expect(page).toMatch(/<text[^>]*>size\.bytecode<\/text>/);
});
