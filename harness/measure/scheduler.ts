import { RunFailure, Unmeasurable } from "../model/errors.js";
import { roundOrder } from "../statistics/round-order.js";
import type { CpuTime, Details, Sample, Sampler } from "./probe.js";
/** What one sampler gave over the rounds. */
export interface Samples {
  /** By metric. One round without a reading spoils the metric, as the rest would be a biased choice. */
  byMetric: Map<string, number[] | Unmeasurable>;
  /** For each sample, its place within its round. */
  positions: number[];
  /** For each sample, where the probe gives it. */
  cpuTimes?: CpuTime[];
  /** The first round's pages, and every round's modules. */
  details: Details;
  /** It ran no further after this. */
  failure?: RunFailure;
}

export interface Schedule {
  metrics: readonly string[];
  seed: number;
  /** Asked before each round, with what each sampler has given so far. */
  shouldContinue(samples: readonly Samples[], roundsDone: number): boolean;
}

/**
 * Where a file lands in memory can move its times by a few percent for as long as it stays there. Preparing again
 * turns that into noise, which the interval shows, where it would be a bias, which it hides.
 */
const ROUNDS_PER_PREPARATION = 4;

export const isRunning = ({ byMetric, failure }: Samples): boolean =>
  !failure && [...byMetric.values()].some(Array.isArray);

const noSamples = (metrics: readonly string[]): Samples => ({
  byMetric: new Map(metrics.map((name) => [name, []])),
  positions: [],
  details: {},
});

async function guard(samples: Samples, work: () => Promise<unknown> | undefined): Promise<void> {
  try {
    if (isRunning(samples)) await work();
  } catch (error) {
    if (error instanceof RunFailure) samples.failure = error;
    else if (!(error instanceof Unmeasurable)) throw error;
    else for (const metric of samples.byMetric.keys()) samples.byMetric.set(metric, error);
    // A round that fails spoils the modules' figures, as it does the totals.
    samples.details.modules = undefined;
  }
}

function record(samples: Samples, { readings, details = {}, cpu }: Sample): void {
  if (cpu) {
    samples.cpuTimes ??= [];
    samples.cpuTimes.push(cpu);
  }
  const modules = details.modules && [...(samples.details.modules ?? []), ...details.modules];
  samples.details = { ...details, ...samples.details, modules };
  for (const [metric, values] of samples.byMetric) {
    if (values instanceof Unmeasurable) continue;
    const reading = readings[metric] ?? new Unmeasurable("the metric does not apply to this program");
    if (reading instanceof Unmeasurable) samples.byMetric.set(metric, reading);
    else values.push(reading);
  }
}

/** One sample of each, side by side, since nothing is timed. */
export function sampleOnce(samplers: readonly Sampler[], metrics: readonly string[]): Promise<Samples[]> {
  const take = async (sampler: Sampler) => {
    const samples = noSamples(metrics);
    await guard(samples, async () => record(samples, await sampler.sample()));
    return samples;
  };
  return Promise.all(samplers.map(take));
}

/** Takes a sample of every sampler in each round, in a balanced order. Gives their samples in the order given. */
export async function sampleInRounds(samplers: readonly Sampler[], schedule: Schedule): Promise<Samples[]> {
  const pairs = samplers.map((sampler) => ({ sampler, samples: noSamples(schedule.metrics) }));
  const all = pairs.map(({ samples }) => samples);
  const steps = Math.max(0, ...samplers.map(({ preparations = [] }) => preparations.length));
  for (let round = 0; all.some(isRunning) && schedule.shouldContinue(all, round); round++) {
    const inOrder = roundOrder(pairs.length, round, schedule.seed).flatMap((index) => pairs[index] ?? []);
    for (let step = 0; step < steps && round % ROUNDS_PER_PREPARATION === 0; step++) {
      for (const { sampler, samples } of inOrder) await guard(samples, () => sampler.preparations?.[step]?.());
    }
    for (const [position, { sampler, samples }] of inOrder.entries()) {
      await guard(samples, async () => {
        record(samples, await sampler.sample());
        samples.positions.push(position);
      });
    }
  }
  return all;
}
