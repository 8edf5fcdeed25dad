import type { Scenario } from "../../generators/fixture.js";
import type { Job } from "./job.js";
import type { LabelledVariant } from "./variant-entrants.js";

export interface UserProgram {
  name: string;
  /** Absolute. */
  entry: string;
  scenarios: readonly Scenario[];
}

export function programJob(_program: UserProgram, _variants: readonly LabelledVariant[]): Job {
  throw new Error("--entry is not written yet");
}
