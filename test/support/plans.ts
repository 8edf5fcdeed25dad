import { EMPTY_PLAN } from "../../harness/run/plan.js";
import { planJobs } from "../../harness/run/plan-jobs.js";

export const jobsFor = (fields) => planJobs({ ...EMPTY_PLAN, ...fields }, { folder: "." });
