import { WIDGET_NAMES } from "../history/columns-types.js";
import { PROFILE_WIDGET } from "../profile/chart-data.js";
import { all } from "./dom.js";
import { drawOtherTrends, drawTrend } from "./history/trends.js";
import { drawTwoRuns } from "./history/two-runs.js";
import { drawProfile } from "./profile/widget.js";

/** Fills `element`. It is called again whenever the address or the page's width changes. */
export type DrawWidget = (element: HTMLElement, data: unknown) => Promise<void>;

export const WIDGETS = new Map<string, DrawWidget>([
  [WIDGET_NAMES.trend, drawTrend],
  [WIDGET_NAMES.otherTrends, drawOtherTrends],
  [WIDGET_NAMES.twoRuns, drawTwoRuns],
  [PROFILE_WIDGET, drawProfile],
]);

// Until it is drawn a widget holds its place, or all that follows would count as the first screen.
for (const element of all("[data-widget]")) {
  element.appendChild(document.createElement("div")).style.height = "18rem";
}
