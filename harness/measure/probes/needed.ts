import { type ArtifactFile, pathsOf } from "../../model/artifact.js";
import { RunFailure, required, Unmeasurable } from "../../model/errors.js";
import type { NeededPages, NeededRecord } from "../../model/needed.js";
import { partsOf } from "../../model/parts.js";
import { metric, near, PAGE, PAGES } from "../declare.js";
import { overlap, partBytesOnPages } from "../part-readings.js";
import type { Probe } from "../probe.js";

/** The figure repeats to the byte, unless the program does other work from run to run. */
const ROUNDS = 3;
const WORST_KEPT = 10;
const NOT_BUN = new Unmeasurable("only the bytecode of a Bun executable can be tied to the functions that ran");

function worstFunctions(
  { functions, pages }: NeededPages,
  executable: ArtifactFile | undefined,
  pageBytes: number,
): NeededRecord["worst"] {
  const rows = functions.map((one) => ({ ...one, pages: 0, wasted: 0 }));
  const bytecode = executable?.ranges.filter(({ name }) => partsOf(name).includes("bytecode")) ?? [];
  const stretches = [...pages]
    .sort(([a], [b]) => a - b)
    .flatMap(([page, { bytes, firstReader }]) => {
      const row = rows[firstReader];
      return row ? [{ start: page * pageBytes, end: (page + 1) * pageBytes, bytes, row }] : [];
    });
  for (const { row, bytes } of stretches) {
    row.pages++;
    row.wasted -= bytes;
  }
  overlap(stretches, bytecode, ({ row }, bytes) => {
    row.wasted += bytes;
  });
  return rows
    .filter(({ wasted }) => wasted > 0)
    .sort((a, b) => b.wasted - a.wasted)
    .slice(0, WORST_KEPT);
}

/** A program that runs well without the engine's log keeps its other figures. */
function failedUnderLog(error: unknown): never {
  if (!(error instanceof RunFailure)) throw error;
  throw new Unmeasurable("the program fails or runs out of time while the engine interprets it and logs its functions");
}

/** Apart from the touched probe, because the log turns the engine's compilers off. */
export const neededProbe: Probe = {
  name: "needed",
  metrics: [
    metric("layout.needed", "Bytecode of the functions that ran: the least that any order could touch", {
      ...PAGES,
      ...near(0.01, PAGE),
      onRequest: true,
    }),
  ],
  needs: "pages",
  by: "the engine's log of the functions that ran",
  fixedRounds: () => ROUNDS,
  sampler: (measured, { host, method }) => ({
    async sample() {
      required(measured.artifact.functionLog ?? NOT_BUN);
      if (measured.noPages) throw measured.noPages;
      if (measured.proof.rejection) throw new Unmeasurable("the engine rejected its cache");
      const { artifact, run } = method === "A" ? await measured.evictable() : measured;
      const log = required(artifact.functionLog ?? NOT_BUN);
      const { pageBytes } = host;
      const traced = await run((launch) => host.tracePages(launch, pathsOf(artifact)), log.command).catch(
        failedUnderLog,
      );
      if (partBytesOnPages(artifact, traced.uncounted, pageBytes).payload > 0) {
        throw new Unmeasurable("the method cannot count the pages of the bytecode here");
      }
      const file = pathsOf(artifact).indexOf(log.command.executable);
      const pages = new Set(traced.touches.filter((touch) => touch.file === file).map(({ page }) => page));
      const needed = log.read(traced, { pageBytes, pages });
      const bytes = [...needed.pages.values()].reduce((sum, page) => sum + page.bytes, 0);
      const runs = [...pages].map((page) => ({ file, first: page, end: page + 1 }));
      const touched = partBytesOnPages(artifact, runs, pageBytes).bytecode;
      const worst = worstFunctions(needed, artifact.files[file], pageBytes);
      return {
        readings: { "layout.needed": bytes },
        details: { needed: { bytes, touched, blocks: needed.functions.length, worst } },
      };
    },
  }),
};
