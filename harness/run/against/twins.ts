import type { Entrant } from "../job.js";

export const pastLabel = (label: string, ref: string): string => `${label} at ${ref}`;

/** Each variant after its own past, with which it is compared. */
export function pairTwins(
  past: readonly Entrant[],
  present: readonly Entrant[],
  ref: string,
  warnings: readonly string[],
): Entrant[] {
  return present.flatMap((entrant) => {
    const reference = pastLabel(entrant.label, ref);
    const twin = past.find(({ label }) => label === reference);
    if (!twin) throw new Error(`${entrant.label} has no twin.`);
    const enter: Entrant["enter"] = (folder, warn) => {
      for (const warning of warnings) warn(warning);
      return twin.enter(folder, warn);
    };
    return [
      { ...twin, enter },
      { ...entrant, reference },
    ];
  });
}
