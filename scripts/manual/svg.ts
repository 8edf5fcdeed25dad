import { expressionFunction, parse, View } from "vega";
import { type Config, compile, type TopLevelSpec } from "vega-lite";
import { CHART_FORMATS, FAINT, INK, MUTED, PAPER } from "../../reports/html/look.js";

/** A picture in a README has no style sheet to take the theme from. */
const COLOURS = { [INK]: "#1f2328", [MUTED]: "#59636e", [FAINT]: "#dfe3e8", [PAPER]: "#ffffff" };

const TEXT = {
  labelColor: INK,
  labelFontSize: 12,
  titleColor: MUTED,
  titleFontSize: 12,
  titleFontWeight: "normal",
} as const;
const CONFIG: Config = {
  customFormatTypes: true,
  background: PAPER,
  padding: 20,
  font: "Helvetica, Arial, sans-serif",
  view: { stroke: null },
  text: { color: INK, fontSize: 13 },
  title: {
    anchor: "start",
    color: INK,
    fontSize: 17,
    subtitleColor: MUTED,
    subtitleFontSize: 13,
    subtitlePadding: 6,
    offset: 12,
  },
  axis: { ...TEXT, domainColor: MUTED, tickColor: MUTED, tickCount: 10 },
  legend: { ...TEXT, orient: "top", title: null, offset: 4 },
};

/** A chart as a picture for the manual. */
export async function svgOf(spec: TopLevelSpec): Promise<string> {
  for (const [name, format] of Object.entries(CHART_FORMATS)) expressionFunction(name, format);
  const svg = await new View(parse(compile(spec, { config: CONFIG }).spec), {
    renderer: "none",
  }).toSVG();
  return `${Object.entries(COLOURS).reduce((text, [variable, colour]) => text.replaceAll(variable, colour), svg)}\n`;
}
