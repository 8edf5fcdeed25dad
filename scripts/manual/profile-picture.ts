import type { ModuleTime, Profile } from "../../harness/model/profile.js";
import { formatted, INK, MUTED, PAPER, variantScales } from "../../reports/html/look.js";
import { svgOf } from "./svg.js";

const WIDTH = 800;
const LEVELS = 12;
const COLOURED_PACKAGES = 6;
const OTHERS = "others";
const OPACITY = 0.45;
/** Without a canvas, Vega guesses text to be this much wider than it is drawn. */
const WIDTH_GUESS = 1.5;

/** Each module as a box under the one that first imported it. */
function boxesOf({ modules, total }: Profile) {
  const boxes: { module: ModuleTime; start: number; level: number }[] = [];
  function place(importer: string | null, from: number, level: number): void {
    let start = from;
    for (const module of modules.filter((one) => one.importer === importer).sort((a, b) => b.total - a.total)) {
      if (module.total < (2 * total) / WIDTH) break;
      boxes.push({ module, start, level });
      if (level + 1 < LEVELS) place(module.name, start, level + 1);
      start += module.total;
    }
  }
  place(null, 0, 0);
  return boxes;
}

/** The chart of imports that a profile's page shows, as a still picture. */
export function profileSvg(profile: Profile): Promise<string> {
  const coloured = profile.packages
    .filter(({ phases }) => Object.keys(phases).length > 0)
    .slice(0, COLOURED_PACKAGES)
    .map(({ name }) => name);
  const { domain, range } = variantScales(coloured).color;
  const values = boxesOf(profile).map(({ module, start, level }) => ({
    ...{ start, end: start + module.total, level },
    label: module.name.split("node_modules/").at(-1),
    room: (WIDTH * module.total) / profile.total - 8,
    package: coloured.includes(module.package) ? module.package : OTHERS,
  }));
  return svgOf({
    title: {
      text: `Where the start-up time of ${profile.variant} goes`,
      subtitle: "Each box is a file, under the one that imported it. Its width is its time, with all that it imports.",
    },
    width: WIDTH,
    height: { step: 22 },
    data: { values },
    encoding: {
      x: {
        field: "start",
        type: "quantitative",
        scale: { domain: [0, profile.total], nice: false },
        axis: { ...formatted("s"), title: null, grid: false },
      },
      y: { field: "level", type: "ordinal", axis: null },
    },
    layer: [
      {
        mark: { type: "rect", stroke: PAPER, opacity: OPACITY },
        encoding: {
          x2: { field: "end" },
          color: { field: "package", scale: { domain: [...domain, OTHERS], range: [...range, MUTED] } },
        },
      },
      {
        transform: [{ filter: "datum.room > 36" }],
        mark: {
          type: "text",
          align: "left",
          dx: 4,
          fontSize: 11,
          color: INK,
          limit: { expr: `datum.room * ${WIDTH_GUESS}` },
        },
        encoding: { text: { field: "label" } },
      },
    ],
  });
}
