import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "../../model/artifact.js";
import { RunFailure } from "../../model/errors.js";
import type { Program } from "../../model/program.js";
import { hashFile } from "../../store/hash.js";
import type { BuildJob } from "../engine.js";
import type { Mode } from "./options.js";

/** All that decides what the scenarios record. */
export function orderKey({ scenarios, kind }: Program): Promise<unknown[]> {
  return Promise.all(
    scenarios.map(async ({ args, input, folder, environment, ready }) => ({
      args,
      input: input && "file" in input ? await hashFile(input.file) : (input ?? null),
      folder: folder ?? (kind === "user" ? process.cwd() : null),
      environment: environment ?? null,
      ready: ready ? String(ready) : null,
    })),
  );
}

/** A killed program leaves no recording of bytecode, and that of an image without its last part. */
export function checkRecordable({ scenarios }: Program): void {
  const server = scenarios.find(({ ready }) => ready);
  if (!server) return;
  throw new RunFailure(
    "build-failed",
    `The order of the scenario ${server.name} cannot be recorded: Bun completes a recording when the program exits, ` +
      "and a server is killed once it is ready. Use order with scenarios in which the program ends by itself.",
  );
}

/** Runs `recorder` once in each scenario, and gives the names of the order files that it left in the scratch folder. */
export async function recordOrder(
  job: BuildJob,
  program: Program,
  code: Mode["code"],
  recorder: { path: string; shown: string; environment: Command["environment"] },
): Promise<string[]> {
  const variable = code === "image" ? "BUN_AOT_ORDER_OUT" : "BUN_BYTECODE_ORDER_OUT";
  const names: string[] = [];
  for (const scenario of program.scenarios) {
    // Numbered, because Bun splits the list at commas, which a scenario's name may hold.
    const name = `scenario-${names.length + 1}.order`;
    const path = join(job.scratchFolder, name);
    await job.runScenario(
      { executable: recorder.path, args: [], environment: { ...recorder.environment, [variable]: path } },
      scenario,
    );
    if (!existsSync(path)) {
      throw new RunFailure(
        "build-failed",
        `The scenario ${scenario.name} ended without Bun writing its order file. Measure it without the option order.`,
      );
    }
    job.show(["env", `${variable}=${name}`, recorder.shown, ...scenario.args]);
    names.push(name);
  }
  return names;
}
