import writeFileAtomic from "write-file-atomic";
import { messageOf, StepError } from "../model/errors.js";
import { type Result, resultSchema } from "../model/result.js";

/** A row a line, with keys in the schema's order: small, and a diff of two results can be read. */
export function serializeResult(result: Result): string {
  const given = Object.entries(resultSchema.parse(result)).filter(([, value]) => value !== undefined);
  const fields = given.map(([key, value]) => {
    const isTable = Array.isArray(value) && value.length > 0;
    const text = isTable
      ? `[\n${value.map((row) => `    ${JSON.stringify(row)}`).join(",\n")}\n  ]`
      : JSON.stringify(value);
    return `  ${JSON.stringify(key)}: ${text}`;
  });
  return `{\n${fields.join(",\n")}\n}\n`;
}

/** The file is replaced whole or not at all. */
export async function saveFile(path: string, text: string): Promise<void> {
  try {
    await writeFileAtomic(path, text);
  } catch (error) {
    throw new StepError(`Cannot write ${path}: ${messageOf(error)}. Free some space, or choose another --out.`);
  }
}

export const saveResult = (path: string, result: Result): Promise<void> => saveFile(path, serializeResult(result));
