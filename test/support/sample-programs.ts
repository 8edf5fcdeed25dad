import { writeFiles } from "./bun.js";

export const ASSET_BYTES = 12_345;
export const MARKER = "a string that only the shared module holds";

/** An entry with two lazy routes, which share a module. It splits into four chunks. */
export const ROUTES = {
  "main.js": `import("./first.js").then((m) => m.run());
    if (process.argv[2]) import("./second.js").then((m) => m.run());`,
  "first.js": `import { greet } from "./shared.js"; export function run() { console.log(greet("é日本")); }`,
  // An order file knows a module by its top-level code, so that of the two routes must differ.
  "second.js": `import { greet } from "./shared.js"; console.log(greet("second")); export function run() {}`,
  "shared.js": `export function greet(name) { return /\\d+x/.test(name) ? name : name + "${MARKER}"; }`,
};

/** The routes, with a file asset and an import of one of the engine's internal modules. */
export function writeProgramWithAsset() {
  return writeFiles({
    ...ROUTES,
    "main.js": `import { existsSync } from "node:fs"; import blob from "./blob.bin" with { type: "file" };
      console.log(existsSync(blob)); ${ROUTES["main.js"]}`,
    "blob.bin": Buffer.alloc(ASSET_BYTES, "asset"),
  });
}
