import type { Interval } from "./hodges-lehmann.js";

/** Counts often land exactly on the edge (34 faults against 33), where rounding in a logarithm must not decide. */
const ROUNDING_ALLOWANCE = 1e-9;

/** Judges the interval of a change against a band from `-band` to `band`, edges included. Smaller is better. */
export function verdictAgainstBand({ low, high }: Interval, band: number): "better" | "worse" | "same" | "unsure" {
  const edge = band * (1 + ROUNDING_ALLOWANCE);
  if (low > edge) return "worse";
  if (high < -edge) return "better";
  return low >= -edge && high <= edge ? "same" : "unsure";
}
