import { type Recommendation, recommendationsOf } from "../../harness/compare/recommendation/index.js";
import type { Result } from "../../harness/model/result.js";
import { type Instructions, instructionsFor } from "./instructions.js";

export interface BuildRecommendation extends Recommendation {
  /** Null where no build is left. */
  instructions: Instructions | null;
}

/** The recommendations as the library and `--format json` give them. */
export const recommendationData = (result: Result): BuildRecommendation[] =>
  recommendationsOf(result).map((one) => ({
    ...one,
    instructions: (one.variant !== null && instructionsFor(result, one.fixture, one.variant)) || null,
  }));
