// The commands in the README and the guides, and how a reader's shell runs them.
import { readdirSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { PACKAGE_ROOT } from "../../harness/model/package.js";

/** From the project's root. */
export const EXAMPLE_PAGES = [
  "README.md",
  ...readdirSync(join(PACKAGE_ROOT, "docs")).flatMap((name) =>
    name.endsWith(".md") && name !== "architecture.md" ? `docs/${name}` : [],
  ),
];

/** An `sh` block, and the `text` block right after it, which shows what its last `bench` command prints. */
export const EXAMPLE = /^```sh\n((?:(?!```).*\n)*)```\n(?:\n```text\n((?:(?!```).*\n)*)```\n)?/gm;

export interface Example {
  commands: string;
  shown: string | undefined;
  printed: string;
}

/**
 * The output goes to a file, so the formats that a terminal gets are asked for by name. `npm ci` and `npm test` are
 * what starts the tests, so they are not run again from within.
 */
const PRELUDE = `set -eo pipefail
bench() {
  local added=()
  case $1 in run | report | compare) [[ " $* " == *" --format"* ]] || added+=(--format summary) ;; esac
  case "$1 $2" in "run "* | "profile "* | "baseline record") [[ -z $ROUNDS ]] || added+=(--rounds "$ROUNDS") ;; esac
  "$NODE" "$BENCH" "$@" "\${added[@]}" | tee "$PRINTED"
}
npx() { if [[ "$1 $2" == "--no bench" ]]; then "\${@:2}"; else command npx "$@"; fi; }
npm() { [[ $* == ci || $* == test ]] || command npm "$@"; }
`;

const withExitCodes = (commands: string) =>
  commands.replace(/^(.*?)\s+# exits (\d+)\b.*$/gm, "code=0; $1 || code=$?; ((code == $2))");

/** Runs a page's examples in order, in one shell that starts in an empty folder under `folder`. Throws if one fails. */
export async function runExamples(page: string, folder: string, rounds?: number): Promise<Example[]> {
  const text = await readFile(join(PACKAGE_ROOT, page), "utf8");
  const blocks = Array.from(text.matchAll(EXAMPLE), ([, commands = "", shown]) => ({ commands, shown }));
  const steps = blocks.map(
    ({ commands }, index) => `PRINTED="$OUTPUTS/${index}"; : > "$PRINTED"\n${withExitCodes(commands)}`,
  );
  const [script, cwd] = [join(folder, "examples.sh"), join(folder, "work")];
  await mkdir(cwd);
  await writeFile(script, [PRELUDE, ...steps].join("\n"));
  const [name, email] = ["Example", "example@example.com"];
  await execa("bash", [script], {
    cwd,
    stdin: "ignore",
    env: {
      NODE: process.execPath,
      BENCH: join(PACKAGE_ROOT, "bin/bench.js"),
      OUTPUTS: folder,
      ROUNDS: String(rounds ?? ""),
      DO_NOT_TRACK: "1",
      npm_config_update_notifier: "false",
      ...{ GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email },
    },
  });
  return Promise.all(
    blocks.map(async (block, index) => ({ ...block, printed: await readFile(join(folder, `${index}`), "utf8") })),
  );
}
