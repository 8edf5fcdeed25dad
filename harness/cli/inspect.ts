import { constants } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { inertLine } from "../../reports/inert.js";
import { describeDifference, describeInspection } from "../../reports/inspect/describe.js";
import { FormatError } from "../formats/byte-source.js";
import type { RowKind } from "../formats/inspect/difference.js";
import { compareExecutables, type InspectOptions, inspectExecutable } from "../formats/inspect/inspection.js";
import { codeOf, messageOf, UsageError } from "../model/errors.js";
import { withFileSource } from "../store/file-source.js";
import { requireFile, type Subject, subjectsOf } from "./inspect-subject.js";
import { type FormatFlag, print } from "./output.js";

interface InspectFlags extends FormatFlag {
  by?: RowKind;
  sourcemap?: string[];
  metafile?: string[];
  whatIf?: boolean;
  top: number;
}

function explained<Answer>(subject: string, read: () => Answer): Answer {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof FormatError) && codeOf(error) !== "EACCES") throw error;
    throw new UsageError(inertLine(`Cannot inspect ${subject}: ${messageOf(error)}.`));
  }
}

/** An empty path stands for a build that has no such file. */
function readForEach(flag: string, paths: readonly string[] = [], executables: number): (string | undefined)[] {
  if (paths.length > 0 && paths.length !== executables) {
    const none = executables > 1 ? ' Give "" for one that has none.' : "";
    throw new UsageError(`Give --${flag} once for each executable, in their order, or not at all.${none}`);
  }
  return paths.map((path) => (path === "" && executables > 1 ? undefined : readText(path, `a ${flag}`)));
}

function readText(path: string, what: string): string {
  if (statSync(requireFile(path, what)).size > constants.MAX_STRING_LENGTH) {
    throw new UsageError(inertLine(`Cannot read ${path}: it is over the limit of 512 MiB. Give the path of ${what}.`));
  }
  const bytes = explained(path, () => readFileSync(path));
  // JSON holds no NUL, and in UTF-16 its first character has one, with or without a byte-order mark.
  if (bytes.subarray(0, 4).includes(0)) {
    throw new UsageError(inertLine(`Cannot read ${path}: it is UTF-16 or binary, not UTF-8 text. Save it as UTF-8.`));
  }
  return new TextDecoder().decode(bytes);
}

const inspectOne = ({ label, file }: Subject, options: InspectOptions) =>
  explained(label, () => withFileSource(file, (source) => inspectExecutable(source, options)));

export async function inspect(file: string, other: string | undefined, flags: InspectFlags): Promise<void> {
  const typed = other === undefined ? [file] : [file, other];
  if (flags.whatIf && other !== undefined) {
    throw new UsageError("--what-if re-encodes the records of one executable. Give only one.");
  }
  const metafiles = readForEach("metafile", flags.metafile, typed.length);
  const sourcemaps = readForEach("sourcemap", flags.sourcemap, typed.length);
  if (sourcemaps.length > 0 && flags.by && flags.by !== "package" && flags.by !== "file") {
    throw new UsageError(
      `--by ${flags.by} has no use for a source map. Give --by package or --by file with --sourcemap.`,
    );
  }
  const by = flags.by ?? (metafiles.length + sourcemaps.length > 0 ? "package" : undefined);
  const [old, next] = (await subjectsOf(typed)) as [Subject, Subject?];

  if (!next) {
    const inspection = inspectOne(old, { by, metafile: metafiles[0], sourcemap: sourcemaps[0], whatIf: flags.whatIf });
    print(flags, { ...inspection, package: old.package }, describeInspection(old.label, inspection, flags.top));
    return;
  }
  // One at a time first, so that a refusal names the file at fault.
  for (const subject of [old, next]) inspectOne(subject, { by: "region" });
  const difference = explained(`${old.label} against ${next.label}`, () =>
    withFileSource(old.file, (before) =>
      withFileSource(next.file, (after) =>
        compareExecutables(before, after, {
          by,
          metafiles: [metafiles[0], metafiles[1]],
          sourcemaps: [sourcemaps[0], sourcemaps[1]],
        }),
      ),
    ),
  );
  const packages = old.package || next.package ? [old.package ?? null, next.package ?? null] : undefined;
  print(flags, { ...difference, packages }, describeDifference([old.label, next.label], difference, flags.top));
}
