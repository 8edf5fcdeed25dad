// Times copies with stand-ins against one without, in the same rounds.

import type { ProbeContext, Sampler } from "../../measure/probe.js";
import { sampleInRounds } from "../../measure/scheduler.js";
import { Unmeasurable } from "../../model/errors.js";
import type { Saving } from "../../model/profile.js";
import { hodgesLehmann } from "../../statistics/hodges-lehmann.js";
import { median } from "../../statistics/median.js";
import { alphaOfRun, roundsForVerdict } from "../../statistics/stop-rule.js";
import type { Original } from "./original.js";
import type { Place } from "./packages.js";
import { Trial } from "./trial.js";

const ROUNDS = { least: 10, most: 60 };
/** The first fills the caches that hold the copy's paths, and Deno's second still writes to them. */
const WARM_UP_RUNS = 2;
const CHANGED = new Unmeasurable("a timed run ended or printed differently");

function samplerOf(trial: Trial, places: readonly Place[], original: Original, { host }: ProbeContext): Sampler {
  async function time(): Promise<number> {
    const outcome = await trial.run(host.time);
    if (!original.isSame(outcome)) throw CHANGED;
    return outcome.wallSeconds;
  }
  let isReady = false;
  async function prepare(): Promise<void> {
    if (isReady) return;
    if (await trial.replace(places)) throw new Unmeasurable("its build failed");
    for (let run = 0; run < WARM_UP_RUNS; run++) await time();
    isReady = true;
  }
  return { preparations: [prepare], sample: async () => ({ readings: { wall: await time() } }) };
}

/** For each list of places, what stand-ins there save. */
export async function measureSavings(
  original: Original,
  changes: readonly (readonly Place[])[],
  secondsAllowed: number,
  context: ProbeContext,
): Promise<(Saving | Unmeasurable)[]> {
  if (changes.length === 0) return [];
  const { plan, host, events } = context;
  // Outside a bundle, each change was seen to load fewer files. In one, any may save nothing, so they share the rate.
  const alpha = alphaOfRun(ROUNDS.most, original.rebuild ? changes.length : 1);
  const least = Math.max(roundsForVerdict(alpha), plan.rounds ?? ROUNDS.least);
  const deadline = host.now() + secondsAllowed;
  const sides = await Promise.all(
    [[], ...changes].map(async (places) => ({ places, trial: await Trial.of(original, context) })),
  );
  const samples = await sampleInRounds(
    sides.map(({ trial, places }) => samplerOf(trial, places, original, context)),
    {
      metrics: ["wall"],
      seed: plan.seed,
      // Only the clock decides. To stop when an interval looks good would make it too narrow.
      shouldContinue(_samples, done) {
        const rounds = !plan.rounds && host.now() < deadline ? ROUNDS.most : least;
        events.advance(done, Math.max(done, rounds), "count");
        return done < rounds;
      },
    },
  );
  for (const { trial } of sides) trial.remove();
  const [before = CHANGED, ...others] = samples.map(({ byMetric }) => byMetric.get("wall") ?? CHANGED);
  return others.map((after) => {
    if (before instanceof Unmeasurable) return before;
    if (after instanceof Unmeasurable) return after;
    const { centre, interval } = hodgesLehmann(
      before.map((seconds, round) => seconds - (after[round] as number)),
      alpha,
    );
    return interval
      ? { saving: centre, ...interval, from: median(before) }
      : new Unmeasurable("there were too few rounds");
  });
}
