import type { Result } from "../../harness/model/result.js";
import { recommendationData } from "../recommendation/data.js";
import { toJson } from "./json.js";

/** Recommendations follow from the rest, so a stored result does not hold them. */
export const toResultJson = (result: Result): string =>
  toJson(result.plan.sweep ? { ...result, recommendations: recommendationData(result) } : result);
