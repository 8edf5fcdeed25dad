import type { Helper } from "../../native/helper.js";
import { attempt, pathsOf, type Trial } from "../probe.js";

/**
 * Peak RSS depends on how a file entered the page cache: written, read through, or faulted in. So every variant
 * enters it the same way, by a run after an eviction. A file that others have mapped stays as it is.
 */
export async function warmUp(helper: Helper, trial: Trial): Promise<void> {
  await attempt(() => helper.evict(pathsOf(trial.subject)));
  await trial.run(trial.subject.command, (launch) => helper.run(launch));
}
