const FEWEST_PAGES = 64;

/**
 * Parameters that keep the pages `from` to `from + span` in view. Sliders serve keyboards and phones; Ctrl with the
 * wheel and a drag move the same sliders, and the wheel alone is left to scroll the page. A selection
 * bound to the scale could not share its state with sliders, so these use `on`, which Vega-Lite hands on to Vega.
 */
export function zoomParameters(total: number) {
  const deepest = Math.max(1, Math.ceil(Math.log2(total / FEWEST_PAGES)));
  const at = "clamp(x() / width, 0, 1)";
  const wheeled = `clamp(round(100 * zoom - event.deltaY * pow(16, event.deltaMode) / 2) / 100, 0, ${deepest})`;
  const nextSpan = `${total} / pow(2, gesture.zoom)`;
  const nextPosition = `clamp((gesture.page - gesture.at * ${nextSpan}) / (${total} - ${nextSpan}), 0, 1)`;
  const follow = (update: string) => [{ events: { signal: "gesture" }, update }];
  return [
    { name: "grabbed", value: 0, on: [{ events: "mousedown!", update: `from + ${at} * span` }] },
    {
      // Asks for `page` to lie at the share `at` of the width.
      name: "gesture",
      value: { zoom: 0, page: 0, at: 0 },
      on: [
        {
          events: "wheel![event.ctrlKey || event.metaKey]",
          update: `{zoom: ${wheeled}, page: from + ${at} * span, at: ${at}}`,
        },
        { events: "[mousedown, window:mouseup] > window:mousemove", update: `{zoom: zoom, page: grabbed, at: ${at}}` },
      ],
    },
    {
      name: "zoom",
      value: 0,
      bind: { input: "range", name: "Zoom level ", min: 0, max: deepest, step: 0.5 },
      on: follow("gesture.zoom"),
    },
    {
      name: "position",
      value: 0,
      bind: { input: "range", name: "Position (%) ", min: 0, max: 100, step: 0.1 },
      on: follow(`gesture.zoom > 0 ? round(1e5 * ${nextPosition}) / 1e3 : 0`),
    },
    { name: "span", expr: `${total} / pow(2, zoom)` },
    { name: "from", expr: `position / 100 * (${total} - span)` },
  ];
}
