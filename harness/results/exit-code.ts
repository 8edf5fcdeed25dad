import { ExitCode } from "../errors.js";
import type { Result } from "./schema.js";

export function exitCodeOf({ failures, measurements }: Result): number {
  if (failures.some(({ kind }) => kind !== "rejected-cache")) return ExitCode.failed;
  if (failures.length > 0) return ExitCode.checkFailed;
  return measurements.some(({ value }) => value !== null) ? ExitCode.ok : ExitCode.nothingMeasured;
}
