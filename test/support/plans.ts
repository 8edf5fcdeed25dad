import { resultSchema } from "../../harness/results/schema.js";
import { planJobs } from "../../harness/run/plan-jobs.js";

export const planWith = (fields) =>
  resultSchema.shape.plan.parse({
    ...Object.fromEntries(
      ["fixtures", "variants", "commands", "names", "scenarios", "metrics"].map((key) => [key, []]),
    ),
    rounds: null,
    seed: 1,
    timeBudgetSeconds: 40,
    timeoutSeconds: 60,
    pageMethod: null,
    ...fields,
  });

export const jobsFor = (fields) => planJobs(planWith(fields), { folder: "." });
