import { Error as ERRORS_ONLY, expressionFunction, logger, parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { CHART_FORMATS, FAINT, INK, MUTED } from "../html/look.js";
import { showTooltip } from "./tooltip.js";

for (const [name, format] of Object.entries(CHART_FORMATS)) expressionFunction(name, format);

const NARROW = 560;
const views = new WeakMap<Element, View>();

function configFor(width: number): Config {
  const text = {
    labelColor: INK,
    titleColor: MUTED,
    labelFontSize: 12,
    titleFontSize: 12,
    titleFontWeight: "normal",
  } as const;
  const isNarrow = width < NARROW;
  return {
    customFormatTypes: true,
    background: "transparent",
    font: "system-ui, sans-serif",
    view: { stroke: null },
    text: { color: INK, fontSize: 12 },
    rule: { color: MUTED },
    axis: {
      ...text,
      gridColor: FAINT,
      domainColor: MUTED,
      tickColor: MUTED,
      labelLimit: width / 2,
      labelSeparation: 8,
    },
    axisQuantitative: { tickCount: isNarrow ? 3 : 6 },
    legend: { ...text, orient: "top", title: null, labelLimit: width - 60, columns: isNarrow ? 1 : 4 },
  };
}

/** Draws at the element's width. The interpreter spares the page's policy from allowing `eval`. */
export async function drawChart(element: HTMLElement, spec: TopLevelSpec): Promise<View> {
  const width = element.clientWidth;
  const fitted = { ...spec, width, autosize: { type: "fit-x", contains: "padding" } } as TopLevelSpec;
  const runtime = parse(compile(fitted, { config: configFor(width), logger: logger(ERRORS_ONLY) }).spec, undefined, {
    ast: true,
  });
  views.get(element)?.finalize();
  const view = new View(runtime, {
    expr: expressionInterpreter,
    renderer: "svg",
    container: element,
    hover: true,
    tooltip: showTooltip,
  });
  views.set(element, view);
  return view.runAsync();
}
