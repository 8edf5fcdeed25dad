import type { Chart } from "../content.js";
import { formatted, legendFor, type VariantScales } from "../look.js";
import type { Strip } from "./strip.js";

const MOST_POINTS = 1500;

export const timedStrips = (strips: readonly Strip[]): Strip[] => strips.filter(({ touches }) => touches.length > 0);

/** One stride for all, so that twice the points still means twice the pages. */
const strideOf = (strips: readonly Strip[]): number =>
  Math.ceil(strips.reduce((sum, { touches }) => sum + touches.length, 0) / MOST_POINTS);

export function touchesNote(strips: readonly Strip[]): string {
  const stride = strideOf(strips);
  const hasUntimed = strips.some(({ counts, touches }) => counts.touched > touches.length);
  const note = [
    stride > 1 ? `One point for every ${stride} pages.` : "One point for each page.",
    "A line is a sweep through the file, and a cloud is scattered reading.",
    "Tracing slows the program, so trust the order more than the times.",
    ...(hasUntimed ? ["Touches with no known time are left out."] : []),
  ];
  return note.join(" ");
}

export function touchesSpec(strips: readonly Strip[], scales: VariantScales, axisTitle: string): Chart["spec"] {
  const [timed, stride] = [timedStrips(strips), strideOf(strips)];
  const values = timed.map(({ variant, label, touches }) => {
    const kept = touches.filter((_, index) => index % stride === 0);
    return {
      variant,
      label,
      page: kept.map(({ page }) => page),
      microseconds: kept.map(({ seconds }) => Math.round(seconds * 1e6)),
    };
  });
  const variants = timed.map(({ variant }) => variant);
  const legend = { ...legendFor(variants), values: variants, symbolOpacity: 1, symbolSize: 80 };
  const [seconds, offset] = [
    { field: "seconds", type: "quantitative" },
    { field: "offset", type: "quantitative" },
  ] as const;
  return {
    data: { values },
    height: 300,
    transform: [
      { flatten: ["page", "microseconds"] },
      { calculate: `datum.page * ${timed[0]?.pageBytes}`, as: "offset" },
      { calculate: "datum.microseconds / 1e6", as: "seconds" },
    ],
    mark: { type: "point", filled: true, size: 18, opacity: 0.75, aria: false },
    encoding: {
      x: { ...seconds, axis: { title: "Time in the traced run", ...formatted("s") } },
      y: { ...offset, axis: { title: axisTitle, ...formatted("bytes") } },
      color: { field: "variant", type: "nominal", scale: scales.color, legend },
      shape: { field: "variant", type: "nominal", scale: scales.shape, legend },
      tooltip: [
        { field: "label", title: "Variant" },
        { ...seconds, title: "Time", ...formatted("s") },
        { ...offset, title: "Offset", ...formatted("bytes") },
      ],
    },
  };
}
