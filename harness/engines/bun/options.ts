import { execa } from "execa";
import { UsageError } from "../../model/errors.js";
import type { Program } from "../../model/program.js";
import type { BuildOptions, BuildSpec, OptionDefinition } from "../engine.js";
import { EXTERNAL, externalFlags } from "../external.js";
import type { ObtainedBun } from "./obtain.js";
import { EXEC_ARGV, flagsListedIn } from "./run-flags.js";
import { RUNTIME_FLAG, TARGET } from "./target.js";

export const BUN_OPTIONS: readonly OptionDefinition[] = [
  { name: "no-bytecode", meaning: "Embed the source alone" },
  { name: "cjs", meaning: "Bundle as one CommonJS module" },
  { name: "no-splitting", meaning: "Bundle as one chunk" },
  { name: "minify", meaning: "Minify the bundle" },
  { name: "sourcemap", meaning: "Embed source maps" },
  {
    name: "bytecode-depth",
    meaning: "Compile only this many levels of nested functions",
    value: { pattern: /^\d{1,4}$/, example: "2" },
  },
  { name: "order", meaning: "Record the scenarios, then build again with what they used first" },
  { name: "trim", meaning: "Remove the parts of the runtime that the program never calls" },
  { name: "aot", meaning: "Compile to machine code ahead of time" },
  { name: "erase-types", meaning: "Transpile each TypeScript file first, so that the compiler sees no types" },
  { name: "no-borrowed-bytecode", meaning: "Copy decoded bytecode to the heap, where the release has that switch" },
  EXTERNAL,
  TARGET,
];

export const BUN_SWEEP: readonly string[] = [
  "no-bytecode",
  "no-bytecode,minify",
  "minify",
  "cjs",
  "no-splitting",
  "bytecode-depth=2",
  "order",
  "minify,trim",
  "aot",
  "aot,order",
  "aot,trim",
];

/** Releases before the first that has one of these flags accept it and do nothing. */
const FIRST_RELEASE: Readonly<Record<string, string>> = {
  "--bytecode-depth": "1.4.1",
  "--bytecode-order": "1.4.3",
  "--trim": "1.5.0",
  "--aot": "1.5.0",
  "--aot-order": "1.5.0",
};

/** Without it, an executable reads no package.json. Releases that lack the flag always do. */
const READS_PACKAGES = "--compile-autoload-package-json";

const CONTRADICTIONS = [
  { option: "aot", others: ["cjs", "no-splitting"], because: "an image is not made of chunks in one module format" },
  { option: "aot", others: ["sourcemap"], because: "an image has source positions of its own" },
  { option: "aot", others: ["bytecode-depth", "no-borrowed-bytecode"], because: "an image holds no bytecode" },
  { option: "no-bytecode", others: ["bytecode-depth", "no-borrowed-bytecode"], because: "the second needs bytecode" },
];

/** What a variant's options and raw flags come to. */
export interface Mode {
  options: BuildOptions;
  code: "source" | "bytecode" | "image";
  /** Null for an image, in which each file keeps its own. */
  format: string | null;
  /** Of `bun build`, without the entry, the output and any order files. */
  flags: string[];
  hasRawFlags: boolean;
}

/** The values given to a flag, as `--flag=value` or as `--flag value`. */
function valuesOf(flag: string, flags: readonly string[]): string[] {
  return flags.flatMap((word, index) => {
    if (word === flag) return flags[index + 1] ?? "";
    return word.startsWith(`${flag}=`) ? word.slice(flag.length + 1) : [];
  });
}

const hasFlag = (flag: string, flags: readonly string[]) => valuesOf(flag, flags).length > 0;

const otherRuntime = (flag: string, verb: string) =>
  new UsageError(
    `Remove ${flag} from the variant's flags: Bun would ${verb} that runtime, and the figures would ` +
      "not be those of the variant's engine. To measure another build of Bun, name it: bun@./path/to/bun. " +
      "For another platform, use the option target, as in bun@1.4.1:target=darwin-arm64.",
  );

function checkRawFlags(flags: readonly string[]): void {
  const output = ["--outfile", "--outdir"].find((flag) => hasFlag(flag, flags));
  if (output)
    throw new UsageError(`Remove ${output} from the variant's flags: bench chooses where a build is written.`);
  if (hasFlag("--watch", flags)) throw new UsageError("Remove --watch from the variant's flags: a build must end.");
  const target = valuesOf("--target", flags).find((value) => !["bun", "node", "browser"].includes(value));
  if (target !== undefined) throw otherRuntime(`--target=${target}`, "download");
  if (hasFlag(RUNTIME_FLAG, flags)) throw otherRuntime(RUNTIME_FLAG, "embed");
}

function checkContradictions(options: BuildOptions): void {
  for (const { option, others, because } of CONTRADICTIONS) {
    const other = options.has(option) && others.find((name) => options.has(name));
    if (other) throw new UsageError(`The options ${option} and ${other} contradict each other: ${because}. Drop one.`);
  }
  if (options.has("order") && options.has("no-bytecode") && !options.has("aot")) {
    throw new UsageError("The options no-bytecode and order contradict each other: source has no order. Drop one.");
  }
}

export const orderFlag = (code: Mode["code"]): string => (code === "image" ? "--aot-order" : "--bytecode-order");

function checkRelease(bun: ObtainedBun, flags: readonly string[]): void {
  const listed = flagsListedIn(bun.helpText);
  const lacking = flags
    .map((word) => word.replace(/=.*/s, ""))
    .find((flag) => {
      return Object.hasOwn(FIRST_RELEASE, flag) && !listed.has(flag);
    });
  if (!lacking) return;
  const first = FIRST_RELEASE[lacking];
  throw new UsageError(
    `Bun ${bun.version} has no ${lacking}, and would ignore it. Releases from ${first} have it: use bun@${first}.`,
  );
}

/** Throws `UsageError` for what is contradictory, out of bounds, or lacking in this release. */
export function chooseMode(
  bun: ObtainedBun,
  program: Program,
  { options, flags: raw, runFlags = [], external = [] }: BuildSpec,
): Mode {
  if (runFlags.length > 0 && hasFlag(EXEC_ARGV, raw)) {
    throw new UsageError(
      `The variant has flags for the runtime, and ${EXEC_ARGV} too. Remove ${EXEC_ARGV}, and list its value with the other runtime flags.`,
    );
  }
  checkRawFlags(raw);
  const isImage = options.has("aot") || hasFlag("--aot", raw);
  checkContradictions(isImage ? new Map([...options, ["aot", null]]) : options);
  const code = isImage ? "image" : options.has("no-bytecode") ? "source" : "bytecode";
  const rawFormat = valuesOf("--format", raw).at(-1);
  if (options.has("cjs") && rawFormat !== undefined && rawFormat !== "cjs") {
    throw new UsageError(`The option cjs and the flag --format=${rawFormat} contradict each other. Drop one.`);
  }
  const format = isImage ? null : (rawFormat ?? (options.has("cjs") ? "cjs" : program.moduleFormat));
  const flags = [
    "--compile",
    options.has("aot") && "--aot",
    code === "bytecode" && "--bytecode",
    format === "esm" && !options.has("no-splitting") && "--splitting",
    format !== null && rawFormat === undefined && `--format=${format}`,
    ...["minify", "sourcemap", "trim"].map((name) => options.has(name) && `--${name}`),
    options.has("bytecode-depth") && `--bytecode-depth=${Number(options.get("bytecode-depth"))}`,
    runFlags.length > 0 && `${EXEC_ARGV}=${runFlags.join(" ")}`,
    ...externalFlags(external),
    external.length > 0 && flagsListedIn(bun.helpText).has(READS_PACKAGES) && READS_PACKAGES,
    ...raw,
  ].filter((flag) => flag !== false);
  checkRelease(bun, options.has("order") ? [...flags, orderFlag(code)] : flags);
  return { options, code, format, flags, hasRawFlags: raw.length > 0 };
}

/** The switches that options set when the program runs. Throws `UsageError` where the release lacks one. */
export async function runtimeSwitches(bun: ObtainedBun, options: BuildOptions): Promise<Record<string, string>> {
  if (!options.has("no-borrowed-bytecode")) return {};
  const switches = { BUN_JSC_useBorrowedBytecodeFromCache: "0" };
  // Bun refuses to start under a switch that it does not know.
  const env = { ...switches, DO_NOT_TRACK: "1" };
  const { failed } = await execa(bun.executable, ["-e", "0"], { env, extendEnv: false, cwd: "/", reject: false });
  if (!failed) return switches;
  throw new UsageError(`Bun ${bun.version} has no switch for no-borrowed-bytecode. Releases 1.4.1 and 1.4.2 have it.`);
}
