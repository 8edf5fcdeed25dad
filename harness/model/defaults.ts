export const DEFAULTS = {
  /** The last release with the old bytecode and module-record layouts, and the first with the new. */
  variants: ["bun@1.4.0", "bun@1.4.1"],
  /** The newest release has the most modes. */
  sweepEngine: "bun@latest",
  /** Under --against the question is what the commit changed, so one engine is enough. */
  againstVariants: ["bun@1.4.1"],
  seed: 1,
  timeBudgetSeconds: 40,
  timeoutSeconds: 60,
  /** Large bundles take minutes on the old layout, and so do ahead-of-time builds. */
  buildTimeoutSeconds: 3600,
} as const;

/** What makes a single executable of Node. The bundler is pinned, so that two Nodes get the same bundle. */
export const SEA_TOOLS = { bundler: "1.4.1", postject: "1.0.0-alpha.6" } as const;
