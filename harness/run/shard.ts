import { UsageError } from "../errors.js";
import type { Plan } from "../results/schema.js";

export function parseShard(text: string): NonNullable<Plan["shard"]> {
  const [index = 0, count = 0] = /^\s*(\d{1,4})\s*\/\s*(\d{1,4})\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new UsageError(`Cannot read --shard ${text}. Write I/N with I from 1 to N, as in 2/4.`);
}
