// Asks a real bundler which modules a program is made of.
import { readFile, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { z } from "zod";
import { entryLoader } from "../engines/bun/entry-loader.js";
import { obtainBun } from "../engines/bun/obtain.js";
import type { Command } from "../model/artifact.js";
import { describeOutcome, exitedWith } from "../model/expectation.js";
import type { PackageImports } from "../model/imports.js";
import { memoize } from "../model/memoize.js";
import { isFile } from "../store/paths.js";
import { newFolder } from "../store/work-folder.js";
import type { BuildContext } from "./build.js";
import { launchBuild } from "./launch-build.js";
import { packageImportsOf, type ScannedModule } from "./package-imports.js";

/** For engines that have no bundler, and releases without `--metafile`. */
const PINNED_BUNDLER = "1.4.1";
const MOST_ATTEMPTS = 5;
/** They change what is made of the modules, not which are read, and can take minutes. */
const CODE_GENERATION = /^--(bytecode|aot|trim|explain|no-compile-runtime|metafile)/;

const IMPORT = z.object({ path: z.string(), original: z.string().optional(), external: z.boolean().optional() });
const INPUT = z.object({ format: z.string().optional(), bytes: z.int().catch(0), imports: z.array(IMPORT).catch([]) });
const METAFILE = z.object({ inputs: z.record(z.string(), INPUT) });

/** How a variant would read the program. */
export interface Reader {
  engine: string;
  /** A Bun variant's own engine. */
  bun?: string;
  flags: readonly string[];
  /** Those for another platform, under which `process.platform` picks other imports. */
  targetFlags?: readonly string[];
  environment: Command["environment"];
}

export interface Scan {
  /** Absolute. */
  modules: string[];
  isCommonJs: boolean;
  imports?: PackageImports[];
  /** The bundler's error, if it could list nothing. */
  failure?: string;
}

/** An import can carry a query, as in `./logo.svg?raw`. */
function fileAt(folder: string, name: string): string {
  const path = resolve(folder, name);
  return isFile(path) ? path : path.replace(/\?[^/]*$/, "");
}

async function bundle(
  bun: string,
  root: string,
  entry: string,
  reader: Reader,
  extra: string[],
  context: BuildContext,
) {
  const output = await newFolder(context.workFolder, "scan");
  const metafile = join(output, "metafile.json");
  // `--compile` defines constants of its own, which decide what is imported.
  const mode =
    reader.engine === "bun"
      ? ["--compile", ...reader.flags.filter((flag) => !CODE_GENERATION.test(flag)), `--outfile=${join(output, "app")}`]
      : ["--target=node", "--env=disable", `--conditions=${reader.engine}`, `--outdir=${output}`];
  const args = [
    "build",
    `./${entry}`,
    ...entryLoader(entry, reader.engine),
    ...mode,
    ...(reader.targetFlags ?? []),
    ...extra,
    `--metafile=${metafile}`,
  ];
  const command = { executable: bun, args, environment: reader.environment };
  const launch = await launchBuild(command, { kind: "user", root }, output, context);
  const outcome = await context.host.run(launch);
  const text = exitedWith(outcome, 0) && isFile(metafile) ? await readFile(metafile, "utf8") : undefined;
  await rm(output, { recursive: true });
  const inputs = Object.entries(text ? METAFILE.parse(JSON.parse(text)).inputs : {});
  const fileOf = memoize((name: string) => fileAt(launch.folder, name));
  const modules = inputs.map(([name, { format, bytes, imports }]): ScannedModule & { format?: string } => ({
    path: fileOf(name),
    format,
    bytes,
    imports: imports.map(({ path, original = path, external }) => ({
      specifier: original,
      path: external ? undefined : fileOf(path),
    })),
  }));
  return { outcome, modules };
}

export async function scanModules(root: string, entry: string, reader: Reader, context: BuildContext): Promise<Scan> {
  const pinned = async () => (await obtainBun(PINNED_BUNDLER, context.events)).executable;
  const path = join(root, entry);
  let bun = reader.bun ?? (await pinned());
  const externals: string[] = [];
  for (let attempt = 1; ; attempt++) {
    const { outcome, modules } = await bundle(bun, root, entry, reader, externals, context);
    if (modules.length > 0) {
      const files = modules.filter((module) => isFile(module.path));
      return {
        modules: files.map((module) => module.path),
        isCommonJs: files.some((module) => module.path === path && module.format === "cjs"),
        imports: packageImportsOf(root, files),
      };
    }
    // An engine that does not bundle only minds a missing package if the program gets to it.
    const missing = [...outcome.stderr.toString().matchAll(/^error: Could not resolve: "(.+?)"/gm)];
    const lacksFlag = exitedWith(outcome, 0);
    if (attempt === MOST_ATTEMPTS || (!lacksFlag && (reader.bun || missing.length === 0))) {
      return { modules: [path], isCommonJs: false, failure: describeOutcome("The bundler", outcome) };
    }
    if (lacksFlag) bun = await pinned();
    externals.push(...missing.map(([, name]) => `--external=${name}`));
  }
}
