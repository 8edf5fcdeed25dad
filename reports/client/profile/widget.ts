// The flame chart and the treemap of one profile, under one search.
import { type ChartData, PROFILE_KEYS, PROFILE_WIDGET } from "../../profile/chart-data.js";
import { shareText, timeText } from "../../profile/words.js";
import { defineKind, viewValue } from "../address.js";
import { data as pageData } from "../data.js";
import { element, isOutdated } from "../history/elements.js";
import { nameAround } from "../parts.js";
import { changeView } from "../place.js";
import { BoxChart } from "./chart.js";
import { flameLayout, MOST_LEVELS, treemapLayout } from "./layout.js";
import { search } from "./search.js";
import { importTree, packageTree, pathTo, type Tree, type TreeNode } from "./tree.js";

/** Each search is a step in the browser's history, and each letter should not be. */
const TYPING_MILLISECONDS = 200;
const MATCHES_LISTED = 5;

const GUIDE =
  "Point at a box for its figures and click to zoom; on a phone, tap and tap again. " +
  "A double click resets the zoom. Arrow keys move, Enter zooms in, Escape out.";

const ownTime = ({ row }: TreeNode): number => row?.time ?? 0;

function clearButton(input: HTMLInputElement): HTMLElement {
  const button = element("button", "", "Clear search");
  button.addEventListener("click", () => {
    changeView(input, { [PROFILE_KEYS.search]: "" });
    input.focus();
  });
  return button;
}

function matchElements(tree: Tree, query: string, flame: BoxChart, input: HTMLInputElement): (Node | string)[] {
  const matches = search(tree, query)?.matches.toSorted((a, b) => ownTime(b) - ownTime(a));
  if (!matches) return [];
  if (matches.length === 0) return ["No module matches. ", clearButton(input)];
  const time = matches.reduce((sum, node) => sum + ownTime(node), 0);
  const count = matches.length === 1 ? "1 module matches" : `${matches.length.toLocaleString("en-US")} modules match`;
  const buttons = matches.slice(0, MATCHES_LISTED).map((node) => {
    const button = element("button", "", node.name);
    button.addEventListener("click", () => flame.zoomTo(node));
    return button;
  });
  return [`${count}, with ${timeText(time)} of own time (${shareText(time, tree.root.size)}). Zoom to: `, ...buttons];
}

/** Fills `host`, and gives what brings it up to date with the address. */
function build(host: HTMLElement, data: ChartData): () => void {
  const imports = importTree(data);
  const flame = new BoxChart({
    title: "Flame chart of imports",
    note: `Each module lies under the one that first imported it. Its width is its time with all below it, the widest first, and its colour is its package's. Up to ${MOST_LEVELS} levels show at once.`,
    ...{ key: PROFILE_KEYS.flame, tree: imports, layout: flameLayout },
    zoomOf: (node) => (node.row ? node : (node.parent ?? node)),
  });
  const treemap = new BoxChart({
    title: "Treemap of packages",
    note: "A package's area is its own time, which its modules divide.",
    ...{ key: PROFILE_KEYS.treemap, tree: packageTree(data), layout: treemapLayout },
    zoomOf: (node) => pathTo(node).findLast((step) => step.row && step.row === step.owner) ?? node.parent ?? node,
  });
  const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "A module or package" });
  input.dataset.key = PROFILE_KEYS.search;
  let typing: ReturnType<typeof setTimeout> | undefined;
  input.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      typing = undefined;
      changeView(input, { [PROFILE_KEYS.search]: input.value });
    }, TYPING_MILLISECONDS);
  });
  const status = Object.assign(element("div", "matches"), { role: "status" });
  const controls = [element("p", "muted", GUIDE), element("label", "", "Search ", input), status];
  host.replaceChildren(...controls, flame.figure, treemap.figure);
  for (const { figure } of [flame, treemap]) figure.dataset.part = `${nameAround(host)}.${figure.dataset.key}`;
  return () => {
    const query = viewValue(PROFILE_KEYS.search);
    if (typing === undefined) input.value = query;
    if (isOutdated(status, query)) status.replaceChildren(...matchElements(imports, query, flame, input));
    for (const chart of [flame, treemap]) chart.draw(query);
  };
}

/** A zoom stays in the address while the reader looks at another profile, which may lack that module. */
export function defineProfileKinds(): void {
  const profiles = pageData.widgets.flatMap(({ name, data }) => (name === PROFILE_WIDGET ? (data as ChartData) : []));
  if (profiles.length === 0) return;
  const has = (rows: "modules" | "packages", wanted: string) =>
    profiles.some((profile) => profile[rows].some(({ name }) => name === wanted));
  defineKind(PROFILE_KEYS.search, () => undefined);
  defineKind(PROFILE_KEYS.flame, ({ value }) => (has("modules", value) ? undefined : `module “${value}” to zoom to`));
  defineKind(PROFILE_KEYS.treemap, ({ value }) =>
    has("packages", value) || has("modules", value) ? undefined : `package “${value}” to zoom to`,
  );
}

/** Building anew would take the focus from the search. */
const updates = new WeakMap<Element, () => void>();

export async function drawProfile(host: HTMLElement, data: unknown): Promise<void> {
  const update = updates.get(host) ?? build(host, data as ChartData);
  updates.set(host, update);
  update();
}
