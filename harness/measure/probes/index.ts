import type { Probe } from "../probe.js";
import { clockProbe } from "./clock.js";
import { coldProbe } from "./cold.js";
import { decodeProbe } from "./decode.js";
import { instructionsProbe } from "./instructions.js";
import { memoryProbe } from "./memory.js";
import { inProcessProbe, phasesProbe } from "./phases.js";
import { touchedProbe } from "./touched.js";
import { warmProbe } from "./warm.js";

/** In the order in which they run. Time that one leaves over goes to the later ones, so the noisiest come last. */
export const PROBES: readonly Probe[] = [
  instructionsProbe,
  touchedProbe,
  memoryProbe,
  decodeProbe,
  clockProbe,
  inProcessProbe,
  phasesProbe,
  coldProbe,
  warmProbe,
];
