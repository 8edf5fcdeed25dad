import { homedir } from "node:os";
import { DEFAULTS } from "../model/defaults.js";
import { UsageError } from "../model/errors.js";
import type { Plan, Result } from "../model/result.js";
import { loadResultOrBaseline } from "../store/baselines.js";
import { shortenHome } from "./labels.js";
import { type PlanOptions, planOf } from "./options.js";
import { namedTexts } from "./packages.js";
import { MASK } from "./secrets.js";
import { admitsStorage } from "./storage.js";

/** Undoes `shortenHome`. */
const expandPath = (text: string): string => text.replace(/(?<![\w.~$-])~(?=\/)/g, () => homedir());
/** At the start of a word, splitting expands it, and copes with spaces in the home folder. */
const expandWords = (text: string): string => text.replace(/(?<=[^\s\w.~$-])~(?=\/)/g, () => homedir());

const namesWork = ({ fixture, suite, entry, command, package: packages }: PlanOptions): boolean =>
  [fixture, suite, entry, command, packages].some((list) => list !== undefined);

/** What to measure, and the settings that mean nothing for other programs. */
function workOf(stored: Plan, typed: Plan, flags: PlanOptions) {
  const kept = { scenarios: stored.scenarios.map(expandWords), expect: stored.expect, ready: stored.ready };
  if (!namesWork(flags)) {
    const fixtures = [...new Set([...stored.fixtures, ...typed.fixtures])];
    const [entries, commands] = [stored.entries.map(expandPath), stored.commands.map(expandWords)];
    return { ...kept, suites: stored.suites, fixtures, entries, commands, packages: stored.packages?.map(expandPath) };
  }
  const { suites, fixtures, entries, commands, packages } = typed;
  const overlaps =
    (packages && stored.packages) ||
    (commands.length > 0 && stored.commands.length > 0) ||
    (["suites", "fixtures", "entries"] as const).some((list) =>
      typed[list].some((name) => stored[list].includes(shortenHome(name))),
    );
  return {
    ...(overlaps ? kept : { scenarios: [], expect: null, ready: null }),
    suites,
    fixtures,
    entries,
    commands,
    packages,
  };
}

/** A stored name stays with the text that it was given to, so that it never labels another engine or command. */
function namesFor(texts: readonly string[], stored: Plan): string[] {
  const unused = Object.values(namedTexts(stored))
    .flat()
    .map((text, index) => ({ text, name: stored.names[index] }));
  if (stored.names.length === 0) return [];
  return texts.map(shortenHome).map((text) => {
    const index = unused.findIndex((entry) => entry.text === text);
    return (index < 0 ? undefined : unused.splice(index, 1)[0]?.name) ?? text;
  });
}

/** The stored plan under the flags. `typed` is the flags' own plan, which alone decides the gate and the shard. */
export function repeatPlan(stored: Plan, typed: Plan, flags: PlanOptions): Plan {
  const work = workOf(stored, typed, flags);
  const buildsNothing =
    work.suites.length + work.fixtures.length + work.entries.length === 0 &&
    // Stored variants are for a package only if they were given with one.
    (work.packages ? !stored.packages : work.commands.length > 0);
  const hadDefaults = stored.against !== null && stored.variants.length + stored.suites.length === 0;
  const storedVariants = hadDefaults ? DEFAULTS.againstVariants : stored.variants;
  const variants = flags.variant ?? (buildsNothing ? [] : storedVariants.map(expandPath));
  const sweep = flags.sweep ?? (stored.sweep && !buildsNothing);
  // A stored budget may be for something that this run leaves out.
  const keepsBudgets = flags.budgets !== false && !flags.metrics && !namesWork(flags);
  return {
    ...typed,
    ...work,
    variants,
    names: flags.name ?? namesFor(Object.values(namedTexts({ ...work, variants, sweep })).flat(), stored),
    sweep,
    prefer: flags.prefer ?? (sweep ? stored.prefer : undefined),
    bin: flags.bin ?? (work.packages && stored.bin),
    // Leave to run scripts was given for the stored packages, and not for others.
    installScripts: flags.installScripts ?? (namesWork(flags) ? undefined : stored.installScripts),
    config: flags.config ?? (stored.config && expandPath(stored.config)),
    scenarios: flags.scenario ?? work.scenarios,
    expect: flags.expect ?? work.expect,
    ready: flags.ready ?? work.ready,
    stdin: flags.stdin ?? (stored.stdin && expandPath(stored.stdin)),
    build: flags.build ?? (namesWork(flags) ? undefined : stored.build && expandWords(stored.build)),
    secrets: flags.secret ?? stored.secrets?.filter((name) => !name.includes(MASK)),
    states: flags.state ?? stored.states,
    storage: flags.storage ?? (admitsStorage(flags.metrics ?? []) ? stored.storage : undefined),
    budgets: flags.budget ?? (keepsBudgets ? stored.budgets : []),
    metrics: flags.metrics ?? stored.metrics,
    rounds: flags.rounds ?? stored.rounds,
    seed: flags.seed ?? stored.seed,
    timeBudgetSeconds: flags.timeBudget ?? stored.timeBudgetSeconds,
    timeoutSeconds: flags.timeout ?? stored.timeoutSeconds,
    pageMethod: flags.pageMethod ?? stored.pageMethod,
  };
}

/** The plan of `bench run`, with the baseline that it repeats and is gated against. */
export async function planWithBaseline(
  flags: PlanOptions,
): Promise<{ plan: Plan; baseline?: { name: string; result: Result } }> {
  if (flags.baseline === undefined) return { plan: planOf(flags) };
  if (flags.against !== undefined)
    throw new UsageError("--baseline and --against each say what to gate against. Give only one.");
  const baseline = { name: shortenHome(flags.baseline), result: await loadResultOrBaseline(flags.baseline) };
  const plan = { ...repeatPlan(baseline.result.plan, planOf(flags), flags), baseline: baseline.name };
  const stored = {
    scenario: plan.scenarios,
    command: plan.commands,
    variant: plan.variants,
    package: plan.packages,
    build: plan.build,
  };
  const [flag] = Object.entries(stored).find(([, texts]) => `${texts}`.includes(MASK)) ?? [];
  if (flag)
    throw new UsageError(
      `The baseline ${baseline.name} does not keep the secret that it ran with. Give --${flag} again.`,
    );
  return { plan, baseline };
}
