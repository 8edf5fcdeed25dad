import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    setupFiles: "test/support/own-lock.ts",
    // The default leaves a core idle, and most tests wait for a process.
    maxWorkers: "100%",
    // Tests download and run real engines, so these limits only catch hangs.
    testTimeout: 240_000,
    hookTimeout: 480_000,
  },
});
