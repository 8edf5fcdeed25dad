import { parse, View } from "vega";
import { compile } from "vega-lite";
import type { Result } from "../../harness/results/schema.js";
import { viewFixture } from "../comparison/fixture-view.js";
import { resultNotices } from "../comparison/notices.js";
import { overHelloBlocks } from "../comparison/over-hello.js";
import { fixtureSetup } from "../comparison/setup.js";
import { fixtureTables, NO_FIGURES } from "../comparison/tables.js";
import { suiteBlocks } from "../suites/index.js";
import { renderHtml, textElement } from "./blocks.js";
import { type Chart, fixtureCharts } from "./charts.js";
import { provenance } from "./provenance.js";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

const STYLE = `
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: white; max-width: 62rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h2 { border-bottom: 1px solid #d1d9e0; margin-top: 2rem; }
figure { margin: 1.25rem 0; }
figcaption { font-weight: 600; }
svg { max-width: 100%; height: auto; }
pre { white-space: pre-wrap; color: #1f2328; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 0.6rem; border-bottom: 1px solid #e6eaef; text-align: left; }
td { white-space: nowrap; }
tbody th { background: #f6f8fa; }
.scroll { overflow-x: auto; }
.right { text-align: right; }
.notice { border-left: 4px solid; padding: 1px 1rem; margin: 0.75rem 0; background: #f6f8fa; }
.good { color: #116329; font-weight: 600; }
.bad { color: #b3261e; font-weight: 600; }
.warning { color: #7d4e00; }
.muted { color: #59636e; }`;

async function renderChart({ title, note, spec }: Chart): Promise<string> {
  const view = new View(parse(compile(spec).spec), { renderer: "none" });
  const svg = await view.toSVG();
  view.finalize();
  return `<figure>${textElement("figcaption", title)}${svg}${note ? textElement("p", note, "muted") : ""}</figure>`;
}

/** One file that works offline: it holds no script and may request nothing. */
export async function renderPage(result: Result): Promise<string> {
  const allLabels = [...new Set(result.fixtures.flatMap(({ variants }) => variants))];
  const sections = await Promise.all(
    result.fixtures.map(async (fixture) => {
      const view = viewFixture(result, fixture, "wide");
      const charts = await Promise.all(fixtureCharts(view, allLabels).map(renderChart));
      const tables = [...fixtureTables(view), ...overHelloBlocks(result, view)];
      return [renderHtml(fixtureSetup(result, view)), ...charts, renderHtml(tables)].join("\n");
    }),
  );
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
${textElement("title", [result.harness.name, ...result.fixtures.map(({ name }) => name)].join(" · "))}
<style>${STYLE}</style>
</head>
<body>
${textElement("h1", result.harness.name)}
${renderHtml([...resultNotices(result), ...suiteBlocks(result)])}
${sections.join("\n") || renderHtml([NO_FIGURES])}
${renderHtml(provenance(result))}
</body>
</html>
`;
}
