// What a result keeps so that a sweep's recommendation can be made, and its build repeated, without the run.

import { z } from "zod";

export const PREFERENCES = ["time", "size", "memory"] as const;
export type Preference = (typeof PREFERENCES)[number];

const limit = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("absolute"), text: z.string(), most: z.number() }),
  z.object({
    kind: z.literal("growth"),
    text: z.string(),
    band: z.object({ relative: z.number(), absolute: z.number() }),
  }),
]);

/** A limit that rules a build out of the recommendation. Unlike a check, it has no say in the exit code. */
export const sweepBudget = z.object({
  fixture: z.string(),
  variant: z.string(),
  scenario: z.string().nullable(),
  metric: z.string(),
  limit,
});

/** What `buildCommands` leave unsaid. */
export const buildSetting = z.object({
  /** The program's root, from the folder of the run. Absent where it was a copy of ours: a package or a fixture. */
  root: z.string().optional(),
  /** From the root; for a package, from its own folder. */
  entry: z.string(),
  /** A name for the executable that is no folder and no source file in the folder of the run. */
  output: z.string(),
  runtimeFlags: z.array(z.string()),
  /** The names of the variant's variables. Their values may be secrets. */
  variables: z.array(z.string()),
  /** Some scenario has input, variables or a folder from the config, which no command shows. */
  hasScenarioSettings: z.boolean(),
  /** For a single executable of Node: coldbench changed the bundle in a step that has no command. */
  isRewritten: z.boolean(),
});

export type SweepBudget = z.infer<typeof sweepBudget>;
export type BuildSetting = z.infer<typeof buildSetting>;
