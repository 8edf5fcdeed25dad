import type { Fixture } from "../../generators/fixture.js";
import { hashFolder } from "../cache/hash.js";
import type { Program } from "../engines/engine.js";
import type { RunContext } from "./context.js";
import type { Job } from "./job.js";
import { type LabelledVariant, variantEntrants } from "./variant-entrants.js";
import { newFolder } from "./work-folder.js";

export async function writeProgram(fixture: Fixture, context: RunContext): Promise<Program> {
  context.events.step(`Generating ${fixture.name}`);
  // Generating is cheap, and only the bytes themselves can say whether a cached artifact still fits them.
  const root = await newFolder(context.workFolder, "source");
  await fixture.write(root);
  const { name, entry, moduleFormat, scenarios } = fixture;
  return { name, root, entry, moduleFormat, scenarios, hash: await hashFolder(root) };
}

export function fixtureJob(fixture: Fixture, variants: readonly LabelledVariant[]): Job {
  return {
    name: fixture.name,
    kind: "generated",
    scenarios: fixture.scenarios,
    async prepare(context) {
      const program = await writeProgram(fixture, context);
      return { hash: program.hash, entrants: await variantEntrants(program, variants, context) };
    },
  };
}
