import { readdirSync, readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { needs } from "./support/needs.js";

const WORKFLOWS = [".github/workflows", "docs/examples"].flatMap((folder) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(".yml") ? `${folder}/${name}` : [])),
);

test("actionlint accepts every workflow", async (context) => {
  expect(WORKFLOWS.length).toBeGreaterThanOrEqual(2);
  const { all, exitCode } = await execa(needs(context, "actionlint"), WORKFLOWS, { reject: false, all: true });
  expect({ all, exitCode }).toEqual({ all: "", exitCode: 0 });
});

test.each(WORKFLOWS)("%s only reads by default, and puts no expression into a script", (path) => {
  const text = readFileSync(path, "utf8");
  expect(text).toMatch(/^permissions:\n {2}contents: read\n(?! )/m);
  const scripts = text.match(/^( +)(?:- | {2})run: .*\n(?:\1 {3,}.*\n)*/gm);
  expect(scripts.length).toBeGreaterThan(1);
  expect(scripts.filter((script) => /\$\{\{/.test(script))).toEqual([]);
});
