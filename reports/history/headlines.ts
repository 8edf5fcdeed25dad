/** What a reader asks of a history first, in that order. They are always drawn, and a sentence names them first. */
export const HEADLINE_METRICS: readonly string[] = [
  "size.installed",
  "size.total",
  "wall.warm",
  "wall.cold",
  "storage.wall",
  "rss.peak",
  "loaded.bytes",
  "touched.payload",
];
