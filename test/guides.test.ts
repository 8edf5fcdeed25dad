import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { EXAMPLE, EXAMPLE_PAGES, runExamples } from "../scripts/manual/examples.js";
import { scratch } from "./support/bun.js";

test.each(EXAMPLE_PAGES)("the commands of %s run as typed, and the first shows its output", async (page) => {
  const examples = await runExamples(page, scratch("examples"), 1);
  expect(examples[0].shown).toMatch(/\S/);
  for (const { commands, shown, printed } of examples) {
    if (/\bbench /.test(commands)) expect(printed, commands).toMatch(/\S/);
    // Nothing else prints the same on every machine.
    if (shown && /^bench inspect /m.test(commands)) expect(printed.trim()).toBe(shown.trim());
  }
});

test("the README's set-up, which no test can run from within, is what CI runs", () => {
  const commands = Array.from(readFileSync("README.md", "utf8").matchAll(EXAMPLE), ([, code]) => code).join("");
  const steps = new Set(commands.match(/\bnpm \w+/g));
  expect([...steps]).toEqual(["npm ci", "npm test"]);
  expect(readFileSync(".ci/run", "utf8").split("\n")).toEqual(expect.arrayContaining([...steps]));
});
