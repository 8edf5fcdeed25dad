// Which of the folded details are open.
import { defineKind, viewSettings } from "./address.js";
import { all } from "./dom.js";
import { partNamed } from "./parts.js";
import { changeView } from "./place.js";

const KIND = "open";
const OPEN = "yes";

export function applyFolds(): void {
  const open = new Set(viewSettings().flatMap(({ kind, part }) => (kind === KIND ? part : [])));
  for (const folded of all<HTMLDetailsElement>("details")) folded.open = open.has(folded.dataset.part ?? "");
}

export function watchFolds(): void {
  defineKind(KIND, ({ part, value }) => {
    if (!partNamed(part)?.matches("details")) return `details “${part}” to open`;
    return value === OPEN ? undefined : `way “${value}” to open details`;
  });
  for (const folded of all<HTMLDetailsElement>("details")) {
    // Not on "toggle", which printing causes too. The click comes before the details change.
    folded.querySelector("summary")?.addEventListener("click", () => {
      changeView(folded, { [`${KIND}.${folded.dataset.part}`]: folded.open ? "" : OPEN }, "recorded");
    });
  }
  addEventListener("beforeprint", () => {
    for (const folded of all<HTMLDetailsElement>("details")) folded.open = true;
  });
  addEventListener("afterprint", applyFolds);
}
