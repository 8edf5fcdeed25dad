import { chmod, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { FormatError } from "../../formats/byte-source.js";
import { readLayout } from "../../formats/layout.js";
import { SEA_TOOLS } from "../../model/defaults.js";
import { RunFailure } from "../../model/errors.js";
import type { Events } from "../../model/events.js";
import type { Program } from "../../model/program.js";
import { withFileSource } from "../../store/file-source.js";
import { entryLoader } from "../bun/entry-loader.js";
import { obtainBun } from "../bun/obtain.js";
import type { BuildJob, BuildSpec, Recipe } from "../engine.js";
import { externalFlags } from "../external.js";
import { privateCopy } from "../loose-files.js";
import type { ObtainedNode } from "./obtain.js";
import { seaContents } from "./sea-contents.js";
import { LOADERS, LOADERS_TEXT, seaScript } from "./sea-script.js";

const OUTPUT = "app";
const BUNDLE = "bundle.cjs";
const BLOB = "app.blob";
const CONFIG = "sea.json";
const FUSE = ["--sentinel-fuse", "NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2"];

/**
 * Node runs the main script to make a snapshot. Inside this function the program is only compiled then, and runs at
 * each start. The parentheses make V8 compile it at once; a snapshot's script is given no `module`.
 */
const SNAPSHOT_START =
  'require("node:v8").startupSnapshot.setDeserializeMainFunction((function (module) {' +
  " var exports = module.exports; require.main = module;";
const SNAPSHOT_END = "}), { exports: {} });";

/** CommonJS can neither wait at its top level nor, on every Node, require a package of ES modules. */
async function bundle(program: Program, external: readonly string[], as: (format: "cjs" | "esm") => Promise<void>) {
  if (external.length === 0 || program.moduleFormat === "cjs") {
    try {
      await as("cjs");
      return "cjs";
    } catch (error) {
      if (!(error instanceof RunFailure && /\bawait\b/.test(error.message))) throw error;
    }
  }
  await as("esm");
  return "esm";
}

/** Node embeds the main script's path as it is given, so it is given from the folder that holds the script. */
function nodeInScratch({ step, scratchFolder }: BuildJob, node: ObtainedNode, args: string[]): Promise<void> {
  const inFolder = ["-c", 'cd "$0" && exec "$@"', scratchFolder, node.executable];
  return step({ executable: "/bin/sh", args: [...inFolder, ...args], environment: {} }, ["node", ...args]);
}

const IS_MACOS = process.platform === "darwin";

/** macOS kills an executable whose signature no longer fits it. */
async function codesign({ step }: BuildJob, output: string, ...flags: string[]): Promise<void> {
  const command = { executable: "/usr/bin/codesign", args: [...flags, output], environment: {} };
  if (IS_MACOS) await step(command, ["codesign", ...flags, OUTPUT]);
}

async function inject(job: BuildJob, node: ObtainedNode, output: string): Promise<void> {
  await chmod(await privateCopy(node.executable, output), 0o755);
  const postject = createRequire(import.meta.url).resolve("postject/dist/cli.js");
  await codesign(job, output, "--remove-signature");
  const flags = IS_MACOS ? [...FUSE, "--macho-segment-name", "NODE_SEA"] : FUSE;
  const args = [postject, output, "NODE_SEA_BLOB", join(job.scratchFolder, BLOB), ...flags];
  const shown = ["postject", OUTPUT, "NODE_SEA_BLOB", BLOB, ...flags];
  await job.step({ executable: process.execPath, args, environment: {} }, shown);
}

export async function seaRecipe(
  node: ObtainedNode,
  program: Program,
  { options, flags, external = [] }: BuildSpec,
  events: Events,
): Promise<Recipe> {
  const bun = await obtainBun(SEA_TOOLS.bundler, events);
  const useSnapshot = options.has("snapshot");
  const wrapper = useSnapshot ? [`--banner=${SNAPSHOT_START}`, `--footer=${SNAPSHOT_END}`] : [];
  const wrap = (code: string) => (useSnapshot ? [SNAPSHOT_START, code, SNAPSHOT_END].join("\n") : code);
  // Left alone, the bundler would fix NODE_ENV, and the executable would run other code than plain Node does.
  const bundling = (format: string) => [
    "build",
    "--target=node",
    `--format=${format}`,
    "--env=disable",
    ...entryLoader(program.entry, "node"),
    ...externalFlags(external),
    ...(format === "cjs" ? wrapper : []),
    `./${program.entry}`,
  ];
  const config = {
    main: BUNDLE,
    disableExperimentalSEAWarning: true,
    useSnapshot,
    useCodeCache: !useSnapshot,
    execArgv: flags.length > 0 ? flags : undefined,
  };
  return {
    key: { bundler: bun.sha256, bundling: bundling("cjs"), loaders: LOADERS_TEXT, config },
    usesCache: true,
    async build(job) {
      const output = join(job.outputFolder, OUTPUT);
      const script = join(job.scratchFolder, BUNDLE);
      const format = await bundle(program, external, (as) => {
        const args = [...bundling(as), `--outfile=${script}`];
        return job.step({ executable: bun.executable, args, environment: {} }, [
          "bun",
          ...bundling(as),
          `--outfile=${BUNDLE}`,
        ]);
      });
      await writeFile(
        script,
        await seaScript({ text: await readFile(script, "utf8"), format, external }, program, wrap),
      );
      const configText = JSON.stringify({ ...config, output: node.hasBuildSea ? output : BLOB });
      await writeFile(join(job.scratchFolder, CONFIG), configText);
      // V8 refuses a cache that was made under other flags.
      await nodeInScratch(job, node, [
        ...flags,
        node.hasBuildSea ? "--build-sea" : "--experimental-sea-config",
        CONFIG,
      ]);
      if (!node.hasBuildSea) await inject(job, node, output);
      await codesign(job, output, "--force", "--sign", "-");
    },
    async open(folder) {
      const executable = join(folder, OUTPUT);
      const layout = withFileSource(executable, readLayout);
      if (!(useSnapshot ? layout.sea?.snapshot : layout.sea?.codeCache)) {
        throw new FormatError(`the executable holds no ${useSnapshot ? "snapshot" : "code cache"}`, layout.bytes);
      }
      const isRewritten = withFileSource(executable, (source) =>
        layout.ranges
          .filter(({ name }) => name.startsWith("payload."))
          .some(({ start, end }) => Buffer.from(source.read(start, end - start)).includes(LOADERS)),
      );
      return { ...seaContents({ executable, args: [], environment: {} }, layout), isRewritten };
    },
  };
}
