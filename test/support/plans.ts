import { resultSchema } from "../../harness/results/schema.js";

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
