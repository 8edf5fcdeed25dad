import type { Capability } from "../../native/capabilities.js";
import { Unmeasurable } from "../../native/launch.js";

export function required<Value>(capability: Capability<Value>): Value {
  if (capability.available) return capability.value;
  throw new Unmeasurable(`${capability.reason}. ${capability.remedy}`);
}
