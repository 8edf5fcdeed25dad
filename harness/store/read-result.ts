import { z } from "zod";
import { UsageError } from "../model/errors.js";
import { RESULT_FORMAT, type Result, resultSchema } from "../model/result.js";
import { readTextFile } from "./text-file.js";

const LIMIT_BYTES = 200e6;

function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const cause = /^<{7} /m.test(text) ? "it holds the marks of a merge conflict" : "it is not JSON, or was cut short";
    throw new UsageError(`Cannot read ${name}: ${cause}. Restore it, or measure again.`);
  }
}

/** Throws `UsageError` with the field or the version at fault. */
export function parseResult(text: string, name: string): Result {
  const data = parseJson(text, name);
  const format = z.object({ format: z.number() }).safeParse(data).data?.format;
  if (format !== undefined && format > RESULT_FORMAT) {
    throw new UsageError(`${name} has format ${format}, and this coldbench reads up to ${RESULT_FORMAT}. Upgrade it.`);
  }
  const parsed = resultSchema.safeParse(data);
  if (parsed.success) return parsed.data;
  const [{ path = [], message = "" } = {}] = parsed.error.issues;
  const field = z.core.toDotPath(path) || "the whole file";
  throw new UsageError(
    `${name} is not a result of bench run: ${field}: ${message}. Give the result.json that a run saved.`,
  );
}

export async function readResult(path: string): Promise<Result> {
  return parseResult(await readTextFile(path, LIMIT_BYTES), path);
}
