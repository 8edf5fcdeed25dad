import { join as joinArguments } from "shlex";
import type { Result } from "../../harness/results/schema.js";
import type { Block } from "../blocks.js";

/** What it takes to repeat the run, or to tell whether two runs measured the same files. */
export function provenance({ harness, createdAt, machine, plan, engines, fixtures, artifacts }: Result): Block[] {
  const items = [
    `${harness.name} ${harness.version} on Node ${machine.node}, ${createdAt}, seed ${plan.seed}`,
    ...engines.map(({ id, revision, sha256 }) => `Engine ${id}: revision ${revision}, SHA-256 ${sha256}`),
    ...fixtures.flatMap(({ name, hash }) => (hash ? [`Fixture ${name}: hash ${hash}`] : [])),
    ...artifacts.flatMap(({ fixture, variant, sha256, buildCommands }) => [
      `Artifact of ${variant} (${fixture}): SHA-256 ${sha256}`,
      ...buildCommands.map((command) => `Built by: ${joinArguments(command)}`),
    ]),
  ];
  return [
    { kind: "heading", text: "Provenance" },
    { kind: "list", items },
  ];
}
