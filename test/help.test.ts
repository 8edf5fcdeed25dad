import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { split } from "shlex";
import { expect, inject, test } from "vitest";
import { adviceOn } from "../harness/cli/advice.js";
import { benchCommand } from "../harness/cli/commands.js";
import { preferOption } from "../harness/cli/flags.js";
import { allCommands, fullName } from "../harness/cli/help.js";
import { METRICS } from "../harness/measure/metrics.js";
import { PART_NAMES } from "../harness/model/parts.js";
import { PREFERENCES } from "../harness/model/result-sweep.js";
import { currentPage, SECTIONS } from "../scripts/reference-tables.js";

/** The real parser, with commands that do nothing. */
function parse(line) {
  const program = benchCommand();
  const words = split(line).slice(1);
  const seen = { output: "", ran: undefined, error: undefined, advice: undefined };
  const write = (text) => {
    seen.output += text;
  };
  for (const command of allCommands(program)) {
    command.configureOutput({ writeOut: write, writeErr: write });
    if (command.commands.length === 0)
      command.action(() => {
        seen.ran = fullName(command);
      });
  }
  try {
    program.parse(words, { from: "user" });
  } catch (error) {
    Object.assign(seen, { error: error.message, advice: adviceOn(error, program, words) });
  }
  return seen;
}

const COMMANDS = allCommands(benchCommand());

test.each(COMMANDS.map(fullName))("the help of %s ends with examples that the parser takes", (name) => {
  const [, examples] = parse(`${name} --help`).output.split("\nExamples:\n");
  const lines = examples.split("\n").filter((line) => !/^( {2}#|$)/.test(line));
  const parsed = lines.map(parse);
  expect(parsed.filter(({ ran }) => !ran)).toEqual([]);
  expect(parsed.some(({ ran }) => ran.startsWith(name))).toBe(true);
});

test("every flag of run and profile stands under a heading", () => {
  const options = COMMANDS.filter((one) => ["run", "profile"].includes(one.name())).flatMap((one) => one.options);
  expect(options.length).toBeGreaterThan(40);
  expect(options.filter(({ helpGroupHeading }) => !helpGroupHeading).map(({ long }) => long)).toEqual([]);
  expect(parse("bench run --help").output).toMatch(/^Which program:.*^When to fail.*^Output and files:/ms);
});

test("--help loads no package but the parser and the one that finds near names", async () => {
  const { metafile } = await build({
    entryPoints: ["harness/cli/main.ts"],
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
    platform: "node",
    packages: "external",
    plugins: [
      {
        name: "leave out what is loaded on demand",
        setup: ({ onResolve }) =>
          onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
      },
    ],
  });
  const packages = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports)
    .filter(({ kind, path }) => kind === "import-statement" && !path.startsWith("node:"));
  expect(new Set(packages.map(({ path }) => path))).toEqual(new Set(["commander", "fastest-levenshtein"]));
});

test("--prefer offers every goal that a result can hold", () => {
  expect(preferOption().argChoices).toEqual(PREFERENCES);
});

const ENTRY = join(mkdtempSync(join(inject("scratchRoot"), "help-")), "cli.ts");
writeFileSync(ENTRY, "");

test.each([
  ["bench run eslint", "bench run --package eslint"],
  ["bench profile eslint@9 --savings", "bench profile --savings --package eslint@9"],
  ["bench run eslint@8 eslint@9 --rounds 3", "bench run --rounds 3 --package eslint@8 --package eslint@9"],
  ["bench eslint --fix", "bench profile --package eslint --scenario main=--fix"],
  [`bench run ${ENTRY} build 'a b'`, `bench run --entry ${ENTRY} --scenario "main=build 'a b'"`],
  ["bench run node cli.js", "bench run --command 'node cli.js'"],
  ["bench run 'gzip -V' 'tar --version'", "bench run --command 'gzip -V' --command 'tar --version'"],
  ["bench run --entry x.js --no-budgets -- --help", "bench run --entry x.js --no-budgets --scenario main=--help"],
  ["bench baseline record v1 eslint", "bench baseline record v1 --package eslint"],
])("%s is answered with the command that was meant", (typed, meant) => {
  const [, suggested] = parse(typed).advice.split("\n");
  expect(split(suggested)).toEqual(split(meant));
  expect(parse(suggested).error).toBeUndefined();
});

test.each([
  ["bench profile --entry x.js --sweep", "--sweep is a flag of `bench run`"],
  ["bench run --entry x.js --fix", "--scenario main=--fix"],
  ["bench run --pakage eslint", /^`bench run --help` lists the flags.$/],
  ["bench run --entry x.js --scenario build=build src", "whole of a --scenario in quotes"],
  ["bench run --command node cli.js", "whole of a --command in quotes"],
  ["bench run --entry x.js --scenario --version", "nothing was measured"],
  ["bench inspect", "\n  bench inspect npm:"],
  ["bench bisect", "\n  bench bisect --package"],
  ["bench baseline save", "\n  bench baseline record"],
])("%s is told what to do", (typed, advice) => {
  expect(parse(typed).advice).toMatch(advice);
});

test("bench --version prints nothing but the version", () => {
  expect(parse("bench --version")).toMatchObject({ output: expect.stringMatching(/^[\d.]+\n$/), advice: undefined });
});

test.each(Object.keys(SECTIONS))("%s is current; node dist/scripts/reference-tables.js renews it", (path) => {
  expect(readFileSync(path, "utf8")).toBe(currentPage(path));
});

test("the reference names every flag and every metric", () => {
  const [commands, metrics] = Object.keys(SECTIONS).map(currentPage);
  for (const { flags } of COMMANDS.slice(1).flatMap(({ options }) => options)) expect(commands).toContain(flags);
  const part = new RegExp(`\\.(${PART_NAMES.join("|")})$`);
  for (const { name } of METRICS) expect(metrics).toContain(`\`${name.replace(part, ".PART")}\``);
});
