import { extname } from "node:path";

/**
 * A package's command often has no extension, as in `bin/tsc`. Before 1.5.0 Bun's bundler takes such a file for an asset,
 * and builds a program that does nothing. These flags have it read as `engine` would read it when it runs the source.
 */
export const entryLoader = (entry: string, engine: string): string[] =>
  extname(entry) === "" ? [`--loader=:${engine === "bun" ? "tsx" : "js"}`] : [];
