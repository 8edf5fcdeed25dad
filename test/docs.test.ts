import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { split } from "shlex";
import { expect, test } from "vitest";
import { compile, writeFiles } from "./support/bun.js";
import { bench } from "./support/cli.js";
import { ROUTES } from "./support/sample-programs.js";

const PAGES = [
  "README.md",
  ...readdirSync("docs", { recursive: true }).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const textOf = (page) => readFileSync(page, "utf8");
const blocksOf = (page, language) =>
  Array.from(textOf(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms")), ([, code]) => code);
const commandsOf = (page) =>
  blocksOf(page, "sh").flatMap((code) =>
    Array.from(code.matchAll(/^[^#\n]*?\bbench ([^#>\n]*)/gm), ([, words]) => split(words)),
  );

test("every link leads to a page, and to a heading in it", () => {
  for (const page of PAGES) {
    for (const [, path, anchor] of textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(target), `${page}: ${path}`).toBe(true);
      const anchors = textOf(target)
        .match(/^#+ .*/gm)
        ?.map((line) =>
          line
            .replace(/^#+ |[^\w -]/g, "")
            .replaceAll(" ", "-")
            .toLowerCase(),
        );
      if (anchor) expect(anchors, `${page}: ${path}`).toContain(anchor);
    }
  }
});

test("every example uses flags that its command has", async () => {
  const helps = new Map();
  expect(PAGES.flatMap(commandsOf).map(([command]) => command)).toEqual(expect.arrayContaining(["run", "inspect"]));
  for (const words of PAGES.flatMap(commandsOf)) {
    const command = words.slice(0, words[0] === "baseline" ? 2 : 1).join(" ");
    if (!helps.has(command)) helps.set(command, (await bench([...command.split(" "), "--help"])).stdout);
    expect(helps.get(command)).toContain(`Usage: bench ${command}`);
    for (const flag of words.filter((word) => word.startsWith("--")))
      expect(helps.get(command)).toMatch(new RegExp(`${flag}\\s`));
  }
});

test("the examples of inspect and of the library run", async () => {
  const cwd = writeFiles({ "example.mjs": blocksOf("docs/reference/inspect.md", "js")[0] });
  const app = await compile("1.4.1", writeFiles(ROUTES), ["--bytecode", "--splitting", "--format=esm", "main.js"]);
  for (const name of ["app", "old-app", "new-app"]) copyFileSync(app, join(cwd, name));
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(resolve("."), join(cwd, "node_modules/coldbench"));
  expect((await execa(process.execPath, ["example.mjs"], { cwd })).exitCode).toBe(0);
  expect(commandsOf("docs/reference/inspect.md")).not.toEqual([]);
  for (const words of commandsOf("docs/reference/inspect.md")) expect((await bench(words, { cwd })).exitCode).toBe(0);
});

test("the example config's suite runs", async () => {
  const cwd = writeFiles({
    "bench.config.json": blocksOf("docs/reference/config.md", "jsonc")[0],
    "src/cli.ts": "console.log(DEBUG);",
  });
  const { exitCode, stdout } = await bench(
    ["run", "--suite", "quick", "--metrics", "size.total,wall.warm", "--rounds", "1"],
    { cwd },
  );
  expect(exitCode, stdout).toBe(0);
  expect(stdout).toMatch(/Scenario: help/);
});
