import { UsageError } from "../../model/errors.js";
import { ask } from "../binary.js";
import type { ObtainedBun } from "./obtain.js";

export const EXEC_ARGV = "--compile-exec-argv";

export const SHAPES_THE_SOURCE =
  /^(-d|--define|--conditions|-l|--loader|--tsconfig-override|--drop|--feature|--jsx-[a-z-]+)(=|$)/;

export const flagsListedIn = (help: string): Set<string> =>
  new Set([...help.matchAll(/^ +(?:(-\w), )?(--[\w-]+)/gm)].flatMap((match) => match.slice(1)));

/** An executable ignores a flag that it has no use for, so each is checked first. Throws `UsageError`. */
export async function checkRunFlags(bun: ObtainedBun, runFlags: readonly string[]): Promise<void> {
  if (runFlags.length === 0) return;
  if (!flagsListedIn(bun.helpText).has(EXEC_ARGV)) {
    throw new UsageError(
      `Bun ${bun.version} has no ${EXEC_ARGV}, so its executables cannot keep ${runFlags.join(" ")}. Use a later release.`,
    );
  }
  const refuse = (cause: string) =>
    new UsageError(
      `Cannot list the flags of Bun ${bun.version}: ${cause}. Use another release, or a variant without flags.`,
    );
  const help = await ask(
    bun.executable,
    ["--help"],
    { cwd: "/", env: { DO_NOT_TRACK: "1", NO_COLOR: "1", FORCE_COLOR: "0" } },
    refuse,
  );
  const listed = flagsListedIn(help.stdout + help.stderr);
  for (const word of runFlags) {
    const flag = word.replace(/=.*/s, "");
    if (/\s|^$/.test(word)) {
      throw new UsageError(
        `A Bun executable splits its flags at every space, so it cannot keep ${JSON.stringify(word)}.`,
      );
    }
    if (/^--(watch|hot|inspect-(brk|wait))$/.test(flag))
      throw new UsageError(`With ${flag}, Bun never ends. Remove it.`);
    if (SHAPES_THE_SOURCE.test(word) || (flag.startsWith("-") && !listed.has(flag))) {
      throw new UsageError(
        `An executable of Bun ${bun.version} would ignore ${flag} when it runs. If it is a flag of the build, put it in ` +
          'the variant\'s "flags" in the config.',
      );
    }
  }
}
