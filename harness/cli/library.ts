// The commands as functions. Their options go through the commands' own parsers, so both accept and refuse the same.

import { Command, type OptionValues } from "commander";
import { type BuildRecommendation, recommendationData } from "../../reports/recommendation/data.js";
import { UsageError, unknownName } from "../model/errors.js";
import { SILENT } from "../model/events.js";
import type { Profiles } from "../model/profile.js";
import type { Result } from "../model/result.js";
import type { PlanOptions } from "../plan/options.js";
import { planWithBaseline } from "../plan/repeat.js";
import { type SweepChoice, withSweepChoice } from "../plan/sweep-choice.js";
import { runPlan } from "../run/run.js";
import { defaultWorkDir } from "../store/work-folder.js";
import { preferOption, repeated } from "./flags.js";
import { makeOutFolder, saveWithPage } from "./out-folder.js";
import { type ProfileFlags, saveProfiles, takeProfiles } from "./profile.js";
import type { RunFlags } from "./run.js";
import { withGateFlags, withProfileFlags, withRunFlags } from "./run-flags.js";

/** Each list may also be one value. */
export type OneOrMore<Options> = {
  [Key in keyof Options]: NonNullable<Options[Key]> extends readonly (infer Item)[]
    ? Item | readonly Item[]
    : Options[Key];
};

/** The flags of `bench run` in camel case. Paths are relative to the current folder. */
export interface RunOptions extends OneOrMore<PlanOptions> {
  /** A folder for result.json and index.html. Without it, nothing is saved. */
  out?: string;
  workDir?: string;
}

type RunOnly =
  | ("suite" | "overHello" | "sweep" | "prefer" | "metrics" | "pageMethod" | "storage")
  | ("baseline" | "budget" | "budgets" | "strict" | "shard");

/** The flags of `bench profile` in camel case. Without `out`, nothing is saved. */
export type ProfileOptions = OneOrMore<Omit<ProfileFlags, RunOnly | "by" | "top" | "format">>;

export function parseOptions<Flags extends OptionValues>(command: Command, options: object): Flags {
  const words = Object.entries(options).flatMap(([key, given]: [string, unknown]) => {
    const option = command.options.find((one) => one.attributeName() === key);
    if (!option)
      throw unknownName(
        "option",
        key,
        command.options.map((one) => one.attributeName()),
      );
    if (option.required) return [given ?? []].flat().map((value) => `${option.long}=${value}`);
    return given === !option.negate ? [`${option.long}`] : [];
  });
  const refuse = ({ message }: Error) => {
    throw new UsageError(message.replace(/^error: /, ""));
  };
  return command
    .exitOverride(refuse)
    .configureOutput({ writeErr() {} })
    .parse(words, { from: "user" })
    .opts();
}

export async function runFromLibrary(options: RunOptions): Promise<Result> {
  const flags = parseOptions<RunFlags>(withGateFlags(withRunFlags(new Command())), options);
  const { plan, baseline } = await planWithBaseline(flags);
  const result = await runPlan(plan, { workDir: flags.workDir ?? defaultWorkDir(), events: SILENT, baseline });
  if (flags.out !== undefined) await saveWithPage(await makeOutFolder(flags.out), result);
  return result;
}

export async function profileFromLibrary(options: ProfileOptions): Promise<Profiles> {
  const flags = parseOptions<ProfileFlags>(withProfileFlags(new Command()), options);
  const run = await takeProfiles(flags, SILENT);
  if (flags.out !== undefined) await saveProfiles(flags.out, run);
  return run.answer;
}

/** `--prefer` and `--budget` of `bench report`. */
export type RecommendOptions = OneOrMore<SweepChoice>;

export function recommendFromLibrary(result: Result, options: RecommendOptions): BuildRecommendation[] {
  const command = new Command().addOption(preferOption()).option("--budget <metric=limit>", "", repeated);
  return recommendationData(withSweepChoice(result, parseOptions<SweepChoice>(command, options)));
}
