// What to type instead, after the parser has refused a command line.

import { resolve } from "node:path";
import type { Command, CommanderError } from "commander";
import { join } from "shlex";
import { inertLine } from "../../reports/inert.js";
import { isFile, statusOf } from "../store/paths.js";
import { EXAMPLES } from "./examples.js";
import { allCommands, fullName } from "./help.js";

const PROGRAM_FLAGS = ["package", "entry", "fixture", "suite", "baseline"];
const ENGINE_COMMANDS = ["node", "bun", "deno"];

/** The command that the parser had reached. */
function reached(command: Command): Command {
  const below = command.commands.find((one) => one.name() === command.args[0]);
  return below ? reached(below) : command;
}

const hasFlag = (command: Command, flag: string): boolean => command.options.some(({ long }) => long === flag);

function typedFlags(command: Command): string[] {
  return command.options.flatMap((option) => {
    const name = option.attributeName();
    if (command.getOptionValueSource(name) !== "cli") return [];
    const flag = `${option.long}`;
    return option.required ? [command.getOptionValue(name)].flat().flatMap((value) => [flag, String(value)]) : [flag];
  });
}

const scenarioOf = (args: readonly string[]): string[] => (args.length > 0 ? ["--scenario", `main=${join(args)}`] : []);

/** The flags for words that were typed as if to run the program, or as hyperfine takes its commands. */
function programFlags(words: readonly string[]): string[] {
  const [first = "", ...args] = words;
  if (!isFile(first) && /\s/.test(first)) return words.flatMap((word) => ["--command", word]);
  if (/\.[cm]?[jt]sx?$/i.test(first) && isFile(first)) return ["--entry", first, ...scenarioOf(args)];
  if (ENGINE_COMMANDS.includes(first)) return ["--command", join(words)];
  if (isFile(first) && !/\.t(ar\.)?gz$/i.test(first)) return ["--command", join([resolve(first), ...args])];
  if (statusOf(first)?.isDirectory() && first.includes("/")) return ["--package", resolve(first), ...scenarioOf(args)];
  if (words.every((word) => /.@/.test(word))) return words.flatMap((word) => ["--package", word]);
  return ["--package", first, ...scenarioOf(args)];
}

const suggestion = (lead: string, words: readonly string[]): string => `${lead}\n  ${inertLine(join(words))}`;

function onExtraWords(command: Command): string {
  const operands = command.args.slice(0, command.registeredArguments.length);
  const extra = command.args.slice(operands.length);
  const start = [...fullName(command).split(" "), ...operands, ...typedFlags(command)];
  const flags = command.opts();
  if (flags.command) return "Put the whole of a --command in quotes, as in --command 'node cli.js --help'.";
  if (flags.scenario && PROGRAM_FLAGS.some((name) => flags[name])) {
    return "Put the whole of a --scenario in quotes, as in --scenario 'build=build src --minify'.";
  }
  if (PROGRAM_FLAGS.some((name) => flags[name])) {
    return suggestion("The program's own arguments go in a scenario:", [...start, ...scenarioOf(extra)]);
  }
  return suggestion("A flag says which program to measure:", [...start, ...programFlags(extra)]);
}

function onUnknownFlag(program: Command, command: Command, { message }: CommanderError): string {
  const typed = /'(.*)'/.exec(message)?.[1] ?? "";
  const flag = typed.replace(/=.*/, "");
  const owner = allCommands(program).find((other) => other.parent && hasFlag(other, flag));
  const help = `\`${fullName(command)} --help\` lists the flags.`;
  if (owner && owner !== command) return `${flag} is a flag of \`${fullName(owner)}\`. ${help}`;
  if (message.includes("Did you mean") || !hasFlag(command, "--scenario")) return help;
  return inertLine(`If it is your program's flag, give it as ${join(scenarioOf([typed]))}. ${help}`);
}

function example(command: Command): string {
  const name = fullName(command);
  const line = EXAMPLES[name]?.flatMap(([, ...lines]) => lines).find((one) => one.startsWith(name));
  return `For example:\n  ${line}\n\`${name} --help\` says more.`;
}

/** Lines to print below the parser's own, if there is more to say. */
export function adviceOn(error: CommanderError, program: Command, typed: readonly string[]): string | undefined {
  const command = reached(program);
  switch (error.code) {
    case "commander.version":
      // The parser takes this flag wherever it stands, even as the value of another.
      if (typed.length <= 2) return undefined;
      return "That is coldbench's version, and nothing was measured. For your program's, give --scenario version=--version.";
    case "commander.excessArguments":
      return hasFlag(command, "--package") ? onExtraWords(command) : example(command);
    case "commander.unknownCommand":
      if (command !== program) return example(command);
      return suggestion("`bench --help` lists the commands. If that is the program to measure:", [
        ...["bench", "profile"],
        ...programFlags(program.args),
      ]);
    case "commander.unknownOption":
      return onUnknownFlag(program, command, error);
    case "commander.missingArgument":
    case "commander.missingMandatoryOptionValue":
    case "commander.optionMissingArgument":
      return example(command);
    default:
      return undefined;
  }
}
