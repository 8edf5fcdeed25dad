import { type Command, Help } from "commander";
import { EXAMPLES } from "./examples.js";
import { placeOf } from "./flag-groups.js";

/** The command, then all the commands below it. */
export const allCommands = (command: Command): Command[] => [command, ...command.commands.flatMap(allCommands)];

/** As it is typed: `bench baseline record`. */
export const fullName = (command: Command): string =>
  command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();

function examplesText(command: Command): string {
  const examples = (EXAMPLES[fullName(command)] ?? []).map(([purpose, ...lines]) =>
    [`  # ${purpose}`, ...lines.map((line) => `  ${line}`)].join("\n"),
  );
  return `\nExamples:\n${examples.join("\n\n")}`;
}

/** Puts each command's groups of flags in order, and ends its help with its examples. */
export function addHelp(program: Command): void {
  for (const command of allCommands(program)) {
    command.addHelpText("after", () => examplesText(command));
    command.configureHelp({
      groupItems: (...items) =>
        new Map([...new Help().groupItems(...items)].sort(([one], [other]) => placeOf(one) - placeOf(other))),
    });
  }
}
