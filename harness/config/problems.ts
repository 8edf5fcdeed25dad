import { z } from "zod";
import { nearestNames } from "../errors.js";

function keysAt(schema: z.core.$ZodType, path: readonly PropertyKey[]): string[] {
  const [step, ...rest] = path;
  if (schema instanceof z.ZodOptional) return keysAt(schema.unwrap(), path);
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, rest);
  if (schema instanceof z.ZodArray) return keysAt(schema.element, rest);
  if (!(schema instanceof z.ZodObject)) return [];
  return step === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[String(step)], rest);
}

/** One line for each problem, with its key. Misspelt keys come first, since they also cause missing ones. */
export function describeProblems(schema: z.ZodType, { issues }: z.ZodError): string[] {
  const misspelt = issues.flatMap((issue) =>
    (issue.code === "unrecognized_keys" ? issue.keys : []).map((key) => {
      const [nearest] = nearestNames(key, keysAt(schema, issue.path));
      return `${z.core.toDotPath([...issue.path, key])}: there is no such key. Nearest: ${nearest}.`;
    }),
  );
  const others = issues
    .filter(({ code }) => code !== "unrecognized_keys")
    .map(({ path, message }) => `${z.core.toDotPath(path) || "The whole file"}: ${message}.`);
  return [...misspelt, ...others];
}
