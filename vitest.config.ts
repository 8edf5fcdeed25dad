import { defineConfig } from "vitest/config";

/**
 * The files that need a real engine, the C helper, a browser or the network. Every other file is in
 * `npm run test:fast`, where test/support/fast-only.ts fails it if it reaches for one of these.
 */
const REAL = [
  "test/cli/!(report).test.ts",
  "test/{docs,guides}.test.ts",
  "test/engines/{bun-modes,bun-obtain,deno,node}.test.ts",
  "test/faults/!(files).test.ts",
  "test/formats/{build-modes,bytecode,bytecode-damage,damaged-payloads,module-records,owners,releases}.test.ts",
  "test/formats/containers/published.test.ts",
  "test/formats/inspect/difference.test.ts",
  "test/generators/{bundle,libraries,routes-run,typed-app}.test.ts",
  "test/host/linux/**/*.test.ts",
  "test/host/portable/*.test.ts",
  "test/measure/{instructions,phases}.test.ts",
  "test/reports/{address,history-page,layout,page,page-map,profile-page,sections,suite-tables,summary,sweep-page}.test.ts",
];

const shared = {
  setupFiles: ["test/support/own-lock.ts"],
  // Tests download and run real engines, so these limits only catch hangs.
  testTimeout: 240_000,
  hookTimeout: 480_000,
};

export default defineConfig({
  test: {
    globalSetup: "test/support/global-setup.ts",
    // The default leaves a core idle, and most tests wait for a process.
    maxWorkers: "100%",
    // Projects start in the order of their names, so the short files come last and keep every core busy to the end.
    projects: [
      { test: { ...shared, name: "engines", include: REAL } },
      {
        test: {
          ...shared,
          name: "fast",
          include: ["test/**/*.test.ts"],
          exclude: REAL,
          testTimeout: 60_000,
          // Loading the harness anew for each file would take a quarter of the time.
          isolate: false,
          setupFiles: [...shared.setupFiles, "test/support/fast-only.ts"],
        },
      },
    ],
  },
});
