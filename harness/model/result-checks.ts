import { z } from "zod";
import { importer } from "./imports.js";

/** Ten times the most rounds that a run takes. Intervals cost more than linear time. */
const MOST_SAMPLES = 10_000;

export const samples = z.array(z.number()).max(MOST_SAMPLES, `is over the limit of ${MOST_SAMPLES} samples`);

const figure = z.number().nullable();

export const cause = z.object({
  kind: z.enum(["package", "region"]),
  name: z.string(),
  change: z.int(),
  /** Under `loaded.files`: the change in the package's number of files. */
  files: z.int().optional(),
  /** Under a storage metric: the change in the number of reads. `change` is then in the bytes that were read. */
  reads: z.int().optional(),
  /** The user's files that lead to the package, the likeliest cause first. */
  importers: z.array(importer).optional(),
});

/** One figure held to one limit. Where there were fresh rounds, the figures are theirs. */
export const checkFields = {
  /** As written: `40 MB`, `+5%`. */
  limit: z.string(),
  /** The limit is coldbench's, and not one that the user set. */
  isDefault: z.boolean().optional(),
  /** What growth is measured from. Null for a ceiling, which is then `referenceValue`. */
  from: z.string().nullable(),
  outcome: z.enum(["held", "broken", "undecided"]),
  value: figure,
  referenceValue: figure,
  ratio: figure,
  low: figure,
  high: figure,
  reason: z.string().optional(),
  /** On a check that counts as held only because nothing shows that it broke. `--strict` makes it undecided. */
  isOpen: z.boolean().optional(),
  /** For a broken check: how far it lies beyond its limit, in the metric's unit. */
  over: z.number().optional(),
  /** For a broken check: what grew, in bytes. Under a ceiling, what is largest. */
  causes: z.array(cause),
  /** Likewise, of the files that were loaded, or read from storage. */
  fileCauses: z.array(cause.pick({ name: true, change: true, reads: true })).optional(),
  /** Likewise, of the source that the bundler read. Only where the artifact's bytes name no package, as when minified. */
  sourceCauses: z.array(cause.pick({ name: true, change: true, importers: true })).optional(),
  /** The samples that confirmed a suspicion, or did not. Where a check has `firstRounds`, the result's rows are these. */
  freshRounds: z.array(z.object({ variant: z.string(), samples })).optional(),
  /** On a check that called for fresh rounds: all that they replaced, of every metric of the series and the control. */
  firstRounds: z
    .array(z.object({ variant: z.string(), metric: z.string(), samples, positions: z.array(z.int()).optional() }))
    .optional(),
};

/** A limit that the gate did not hold the run to. A null field stands for all. */
export const unchecked = z.object({
  fixture: z.string().nullable(),
  variant: z.string().nullable(),
  scenario: z.string().nullable(),
  metric: z.string(),
  limit: z.string(),
  /** Open: the figures cannot decide it. Dropped: the run left out what it is for. Replaced: by a limit of the user's. */
  state: z.enum(["open", "dropped", "replaced"]),
  reason: z.string(),
  /** For an open one: the figures that could not be compared. */
  value: figure.optional(),
  referenceValue: figure.optional(),
});

const place = z.object({ fixture: z.string(), variant: z.string(), scenario: z.string() });

/** How a case ends. A hash is null for a stream that varies from run to run, and the code for a server. */
export const ending = place.extend({
  exitCode: z.int().nullable(),
  stdout: z.string().nullable(),
  stderr: z.string().nullable(),
});

/** A case that ends in another way than it did in base or in the baseline. */
export const behaviourChange = place.extend({
  from: z.string(),
  what: z.enum(["exitCode", "stdout", "stderr"]),
  /** The two codes, or the first line that differs, which a baseline does not keep. */
  before: z.string().optional(),
  after: z.string().optional(),
  line: z.int().optional(),
});

export type Unchecked = z.infer<typeof unchecked>;
export type EndingRecord = z.infer<typeof ending>;
export type BehaviourChange = z.infer<typeof behaviourChange>;
