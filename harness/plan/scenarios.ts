import { statSync } from "node:fs";
import { resolve } from "node:path";
import { quote } from "shlex";
import { messageOf, UsageError, unknownName } from "../model/errors.js";
import type { Scenario, State } from "../model/program.js";
import type { Plan } from "../model/result.js";
import { isFile } from "../store/paths.js";
import { splitWords } from "../store/words.js";
import { linePattern, sameName } from "./names.js";

function parseScenario(text: string): Scenario | string {
  const [name = "", args] = text.split(/=(.*)/s, 2);
  if (name.trim() === "")
    throw new UsageError(`--scenario ${JSON.stringify(text)} has no name. Write NAME or NAME=ARGS.`);
  return args === undefined ? name.trim() : { name: name.trim(), args: splitWords(args, "--scenario") };
}

const nameOf = (choice: Scenario | string): string => (typeof choice === "string" ? choice : choice.name);

/** New arguments for a declared scenario keep its folder and variables, but not what was expected of the old ones. */
function replacing(declared: readonly Scenario[], typed: Scenario): Scenario {
  const { folder, environment } = declared.find(({ name }) => sameName(name, typed.name)) ?? {};
  const folders = new Set(declared.map((scenario) => scenario.folder));
  const [shared] = folders.size === 1 ? folders : [];
  return { ...typed, folder: folder ?? shared, environment };
}

/**
 * Applies `--scenario` to each fixture. `NAME` picks a scenario from the fixtures that have it, and `NAME=ARGS`
 * gives one to them all.
 */
export function chooseScenarios<Fixture extends { name: string; scenarios: readonly Scenario[] }>(
  fixtures: readonly Fixture[],
  typed: readonly string[],
): Fixture[] {
  if (typed.length === 0) return [...fixtures];
  const choices = typed.map(parseScenario);
  const declared = [...new Set(fixtures.flatMap(({ scenarios }) => scenarios.map(nameOf)))];
  for (const [index, choice] of choices.entries()) {
    if (choices.slice(0, index).some((earlier) => sameName(nameOf(earlier), nameOf(choice)))) {
      throw new UsageError(`The scenario ${JSON.stringify(nameOf(choice))} is given twice. Rename or drop one.`);
    }
    if (typeof choice === "string" && !declared.some((name) => sameName(name, choice))) {
      const args = /^(help|version)$/.test(choice) ? `--${choice}` : choice;
      const own = quote(`${/[a-z]\w*/i.exec(choice)?.[0] ?? "main"}=${args}`);
      const remedy = `To run the program with arguments, write NAME=ARGS, as in --scenario ${own}`;
      throw unknownName("scenario", choice, declared, remedy);
    }
  }
  return fixtures.map((fixture) => {
    const scenarios = choices.flatMap((choice) =>
      typeof choice === "string"
        ? fixture.scenarios.filter(({ name }) => sameName(name, choice))
        : [replacing(fixture.scenarios, choice)],
    );
    if (scenarios.length > 0) return { ...fixture, scenarios };
    const own = fixture.scenarios.map(nameOf).join(", ");
    throw new UsageError(`${fixture.name} has none of the scenarios given. Add one of its own: ${own}.`);
  });
}

export function checkScenario({ name, folder, input }: Scenario): void {
  if (folder && (isFile(folder) || !statSync(folder, { throwIfNoEntry: false }))) {
    throw new UsageError(`The scenario ${name} runs in ${folder}, which is not a folder. Correct its "folder".`);
  }
  if (input && "file" in input && !isFile(input.file)) {
    throw new UsageError(`The scenario ${name} reads ${input.file}, which is not a file. Correct its "stdinFile".`);
  }
}

function patternOf(source: string | null, flag: string): RegExp | undefined {
  try {
    return source === null ? undefined : linePattern(source);
  } catch (error) {
    throw new UsageError(`${flag} takes a regular expression. ${messageOf(error)}.`);
  }
}

/** Applies the flags that hold for every scenario. A generated program takes only the states. */
export function underFlags(scenarios: readonly Scenario[], isGenerated: boolean, plan: Plan): Scenario[] {
  const [pattern, ready] = [patternOf(plan.expect, "--expect"), patternOf(plan.ready, "--ready")];
  if (plan.stdin !== undefined && !isFile(plan.stdin)) {
    throw new UsageError(`--stdin ${plan.stdin} is not a file. Save the input in one, since every run reads it anew.`);
  }
  const apply = (scenario: Scenario): Scenario => ({
    ...scenario,
    ...(pattern && { expect: { exitCode: scenario.expect?.exitCode, pattern } }),
    ...(ready && { ready }),
    ...(plan.stdin !== undefined && { input: { file: resolve(plan.stdin) } }),
  });
  return (isGenerated ? scenarios : scenarios.map(apply)).flatMap(
    (scenario) =>
      plan.states?.map((state) => ({ ...scenario, state, name: nameInState(scenario.name, state) })) ?? scenario,
  );
}

/** Under `--state`, each state is a scenario of its own. */
export const nameInState = (name: string, state: State): string => (state === "primed" ? name : `${name} (${state})`);
