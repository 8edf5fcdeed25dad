import type { Metric } from "./metrics.js";
import type { Cell, Judgement, Result } from "./schema.js";

export interface CrossJudgement extends Omit<Judgement, "reference"> {
  /**
   * Why no count of rounds could give a verdict. "no-shared-reference" is nobody's fault: a sampled metric of a
   * changed program or of the reference itself, or a near one that was counted by another method.
   */
  obstacle?: "no-shared-reference" | "other-work" | "missing";
}

/** One figure of `current` against the same in `stored`. `metric` carries the band to judge by. */
export function judgeAcross(
  _stored: Result,
  _current: Result,
  _cell: Cell,
  _metric: Metric,
  _alpha: number,
): CrossJudgement {
  throw new Error("Comparing two runs is not written yet");
}
