import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { z } from "zod";
import { obtainBun } from "../../harness/engines/bun/obtain.js";
import { bunPackage } from "../../harness/engines/bun/releases.js";
import { obtainFromNpm } from "../../harness/engines/npm/obtain.js";
import { isWindows } from "../../harness/model/bun-package.js";
import { SILENT } from "../../harness/model/events.js";

const PROGRAM = {
  "main.js": `import("./first.js").then((m) => m.run()); if (process.argv[2]) import("./second.js");`,
  "first.js": `import { greet } from "./shared.js"; export function run() { console.log(greet("é日本")); }`,
  "second.js": `import { greet } from "./shared.js"; console.log(greet("second"));`,
  "shared.js": `export function greet(name) { return /\\d+x/.test(name) ? () => name : name + " and more"; }`,
};
const SPLIT = ["--bytecode", "--splitting", "--format=esm"];
const MAPPED = ["--minify", "--sourcemap"];
const ORDERED = "--bytecode-order=run.order";

const BUILDS = [
  ["1.3.9", ...SPLIT],
  ["1.4.0", ...SPLIT, ...MAPPED],
  ["1.4.0-canary.20260827.1", ...SPLIT],
  ["1.4.1", ...SPLIT],
  ["1.5.0", ...SPLIT, ...MAPPED],
  ["1.5.0", ...SPLIT, ORDERED],
  ["1.5.0", "--aot"],
] as const;

const FOREIGN_VERSION = "1.4.1";
const FOREIGN_TARGETS = ["darwin-arm64", "windows-x64"];
const SLICE_OFFSET = 16_384;

/** A universal file whose one slice is `thin`. */
function asUniversal(thin: Buffer): Buffer {
  const header = Buffer.alloc(SLICE_OFFSET);
  const words = [
    0xcafebabe,
    1,
    thin.readUInt32LE(4),
    thin.readUInt32LE(8),
    SLICE_OFFSET,
    thin.length,
    Math.log2(SLICE_OFFSET),
  ];
  for (const [index, word] of words.entries()) header.writeUInt32BE(word, index * 4);
  return Buffer.concat([header, thin]);
}

/** Mach-O, universal and PE files. Their runtimes come from npm, so that Bun downloads nothing. */
async function buildForeignSamples(folder: string): Promise<string[]> {
  const bun = await obtainBun(FOREIGN_VERSION, SILENT);
  const paths: string[] = [];
  for (const target of FOREIGN_TARGETS) {
    const program = { label: `Bun for ${target}`, ...bunPackage(target) };
    const runtime = await obtainFromNpm(
      { ...program, facts: z.null(), examine: async () => null },
      FOREIGN_VERSION,
      SILENT,
    );
    const path = join(folder, isWindows(target) ? `${target}.exe` : target);
    const flags = [`--target=bun-${target}`, `--compile-executable-path=${runtime.executable}`, `--outfile=${path}`];
    await execa(bun.executable, ["build", "--compile", ...SPLIT, ...flags, "main.js"], {
      cwd: folder,
      env: { DO_NOT_TRACK: "1" },
    });
    paths.push(path);
    if (isWindows(target)) continue;
    await writeFile(`${path}-universal`, asUniversal(await readFile(path)));
    paths.push(`${path}-universal`);
  }
  return paths;
}

/** Builds one tiny program in each way, into `folder`. Gives the executables' paths. */
export async function buildSamples(folder: string): Promise<string[]> {
  for (const [name, text] of Object.entries(PROGRAM)) await writeFile(join(folder, name), text);
  const run = execa({ cwd: folder, env: { DO_NOT_TRACK: "1" } });
  const paths: string[] = [];
  for (const [version, ...flags] of BUILDS) {
    const { executable } = await obtainBun(version, SILENT);
    const path = join(await mkdtemp(join(folder, `${version}-`)), "app");
    const compile = (args: string[]) =>
      run(executable, ["build", "--compile", ...args, "main.js", `--outfile=${path}`]);
    if (flags.some((flag) => flag === ORDERED)) {
      await compile(SPLIT);
      await run(path, { env: { DO_NOT_TRACK: "1", BUN_BYTECODE_ORDER_OUT: join(folder, "run.order") } });
      await rm(path);
    }
    await compile(flags);
    paths.push(path);
  }
  return [...paths, ...(await buildForeignSamples(folder))];
}
