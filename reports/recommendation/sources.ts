// Where a swept program's sources are for someone who stands in the folder of the run, and how they get there.

import type { ArtifactRecord, Result } from "../../harness/model/result.js";
import { pathWord, type Word } from "./shell.js";

/** For what coldbench itself installed or generated. */
const folderFor = (name: string): string => `${name.replace(/.*\//, "")}-source`;

export interface Sources {
  /** What puts them in place. */
  setUp: Word[][];
  /** The folder to build in, where it is not that of the run. */
  root?: string;
  /** From there. Undefined where an older result does not show it. */
  entry?: string;
  notes: string[];
}

/** As the bundler was given it. */
export const entryIn = (words: readonly string[]): string | undefined =>
  words[0] === "bun" && !words.includes("--no-bundle") ? words.findLast((word) => word.startsWith("./")) : undefined;

/** A release is named exactly. A tarball or a folder is not in the registry. */
function packageWord({ plan }: Result, { variant }: ArtifactRecord, release: string): Word {
  const { packages = [] } = plan;
  const typed = packages.length === 1 ? packages[0] : packages.find((spec) => variant.startsWith(`${spec} on `));
  return typed && /^[.~/]|\.(tgz|tar|tar\.gz)$/i.test(typed) ? pathWord(typed) : release;
}

export function sourcesOf(result: Result, artifact: ArtifactRecord): Sources {
  const { fixture, buildSetting, package: installed } = artifact;
  const built = result.artifacts.filter((row) => row.fixture === fixture).flatMap((row) => row.buildCommands);
  const entry = buildSetting?.entry ?? built.map(entryIn).find(Boolean)?.slice("./".length);
  const folder = folderFor(installed?.name ?? fixture);
  if (installed) {
    const spec = packageWord(result, artifact, `${installed.name}@${installed.version}`);
    const flags = [...(result.plan.installScripts ? [] : ["--ignore-scripts"]), "--install-links"];
    return {
      setUp: [["npm", "install", "--prefix", folder, ...flags, spec]],
      entry: entry && `${folder}/node_modules/${installed.name}/${entry}`,
      notes: [],
    };
  }
  if (result.fixtures.find(({ name }) => name === fixture)?.kind === "generated") {
    return { setUp: [["npx", "--no", "bench", "generate", fixture, folder]], root: folder, entry, notes: [] };
  }
  if (buildSetting)
    return { setUp: [], root: buildSetting.root === "." ? undefined : buildSetting.root, entry, notes: [] };
  // A program that --entry gave is named by its path.
  if (result.plan.entries.some((typed) => typed.endsWith(fixture))) return { setUp: [], entry: fixture, notes: [] };
  return { setUp: [], entry, notes: ["Run it in the folder of the program's package.json, or else of its entry."] };
}
