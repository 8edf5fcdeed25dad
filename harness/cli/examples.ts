type Example = readonly [purpose: string, ...commandLines: string[]];

/** What each command's help ends with. Those of `bench` itself are the five questions of the guides. */
export const EXAMPLES: Record<string, readonly Example[]> = {
  bench: [
    [
      "Why is my tool slow to start? A scenario is one way to run it, as NAME=ARGS.",
      "bench profile --package eslint@9 --scenario help=--help --savings",
    ],
    [
      "Which build should I ship? For your own code, give --entry src/cli.ts.",
      "bench run --package js-yaml@4.1.0 --scenario help=--help --sweep",
    ],
    [
      "Did this change make it worse? Compare two releases, or with a commit.",
      "bench run --package eslint@8 --package eslint@9 --scenario help=--help",
      "bench run --entry src/cli.ts --scenario help=--help --against HEAD~1",
    ],
    [
      "What is in this executable? Give a file, or one on npm.",
      "bench inspect npm:opencode-linux-x64@1.0.0 --by package",
    ],
    [
      "Did my engine change help? A variant is an engine, such as bun@./my-build.",
      "bench run --package js-yaml@4.1.0 --scenario help=--help --variant bun@1.4.0 --variant bun@1.4.1",
    ],
  ],
  "bench profile": [
    [
      "Where a tool on npm spends its start, and which imports could wait",
      "bench profile --package eslint@9 --scenario help=--help --savings",
    ],
    [
      "Your own program on Node, by function",
      "bench profile --entry src/cli.js --variant node --scenario help=--help --by function",
    ],
    ["What the last commit added", "bench profile --entry src/cli.ts --scenario help=--help --against HEAD~1"],
  ],
  "bench run": [
    ["Compare two releases of a tool on npm", "bench run --package eslint@8 --package eslint@9 --scenario help=--help"],
    ["Choose a build of your own program", "bench run --entry src/cli.ts --scenario help=--help --sweep"],
    [
      "Fail in CI if it is worse than on main",
      "bench run --entry src/cli.ts --scenario help=--help --against main --strict",
    ],
    [
      "Compare a release of Bun with your own build of it",
      "bench run --fixture routes-100 --variant bun@1.4.1 --variant bun@./build/bun",
    ],
    ["Compare any two commands", "bench run --command 'gzip --version' --command 'tar --version'"],
  ],
  "bench inspect": [
    ["Which packages fill an executable on npm", "bench inspect npm:opencode-linux-x64@1.0.0 --by package"],
    ["The files embedded in your own", "bench inspect dist/app --by asset"],
    ["What grew between two builds", "bench inspect old/app dist/app --by package"],
  ],
  "bench bisect": [
    [
      "The release of a tool that began to load more code",
      "bench bisect --package eslint --good 9.0.0 --bad 9.20.0 --metric loaded.bytes --scenario help=--help",
    ],
    [
      "The release of Bun that changed the size of an empty program",
      "bench bisect --fixture hello --good bun@1.3.0 --bad 1.4.1 --metric size.total",
    ],
  ],
  "bench report": [
    ["Open the page of a result that comes with coldbench", "bench report routes-100 --open"],
    ["The history of all your runs in this folder", "bench report .bench"],
    ["A comment for a pull request, from a run with --out results", "bench report results --format comment"],
    ["The smallest build of a sweep that had --out builds", "bench report builds --prefer size"],
  ],
  "bench compare": [
    ["Two runs that had --out before and --out after", "bench compare before after"],
    ["The baseline v1 and a later run", "bench compare v1 after/result.json"],
  ],
  "bench baseline": [
    [
      "Keep today's figures, and later fail if they got worse",
      "bench baseline record v1 --entry src/cli.ts --scenario help=--help",
      "bench run --baseline v1",
    ],
  ],
  "bench baseline record": [
    ["Measure, and keep the result", "bench baseline record v1 --entry src/cli.ts --scenario help=--help"],
    ["Replace it with a run that had --out after", "bench baseline record v1 --from after --force"],
  ],
  "bench baseline list": [["See which names bench report and --baseline take", "bench baseline list"]],
  "bench merge": [
    [
      "Measure half of a suite on each of two machines, and join the halves",
      "bench run --suite smoke --shard 1/2 --out first",
      "bench run --suite smoke --shard 2/2 --out second",
      "bench merge first second",
    ],
  ],
  "bench list": [
    ["Everything, with the programs of your config", "bench list"],
    ["The same for a script", "bench list --format json"],
  ],
  "bench generate": [["Write the smallest fixture into a new folder", "bench generate hello hello-source"]],
  "bench doctor": [
    ["Check this machine", "bench doctor"],
    ["Check whether another disk would allow more", "bench doctor --work-dir /var/tmp"],
  ],
  "bench clean": [
    ["See what would be freed", "bench clean --dry-run"],
    ["Free all but the engines, which are slow to download", "bench clean --keep-engines"],
  ],
};
