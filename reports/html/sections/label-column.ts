// Lays out labels in a column beside a plot. Only heights matter, so it holds at any width of the page.

export const LABEL_LINE = 13;
const GAP = 6;
const LINE_CHARACTERS = 20;
const LINE = new RegExp(`.{1,${LINE_CHARACTERS}}$|.{1,${LINE_CHARACTERS - 1}}[:, ]|.{1,${LINE_CHARACTERS}}`, "gu");

/** Breaks between a variant's options where it can. */
export const wrapLabel = (label: string): string[] => label.match(LINE) ?? [label];

/** Pixels from the top for each label's centre: near its `share` of the height, and clear of the others. */
export function stackLabels(labels: readonly { share: number; lines: number }[], leastHeight: number) {
  const boxes = labels.map(({ share, lines }) => ({ share, size: lines * LABEL_LINE + GAP, top: 0 }));
  const height = Math.max(
    leastHeight,
    boxes.reduce((sum, { size }) => sum + size, 0),
  );
  const downwards = boxes.toSorted((a, b) => a.share - b.share);
  let edge = 0;
  for (const box of downwards) {
    box.top = Math.max(edge, box.share * height - box.size / 2);
    edge = box.top + box.size;
  }
  edge = height;
  for (const box of downwards.reverse()) {
    box.top = Math.min(box.top, edge - box.size);
    edge = box.top;
  }
  return { height, centres: boxes.map(({ top, size }) => top + size / 2) };
}
