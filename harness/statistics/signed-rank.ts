/** The cost is cubic in the count, and every metric of a series asks the same question. */
const knownCriticalValues = new Map<string, number | null>();

/**
 * The largest rank sum T of `count` pairs with P(W <= T) <= alpha / 2, from the exact distribution of Wilcoxon's
 * signed-rank statistic W. Null where even a sum of zero is too likely.
 */
export function signedRankCriticalValue(count: number, alpha: number): number | null {
  const key = `${count} ${alpha}`;
  if (!knownCriticalValues.has(key)) knownCriticalValues.set(key, lastSumWithin(lowerHalf(count), alpha / 2));
  return knownCriticalValues.get(key) ?? null;
}

/** P(W = sum) for each sum up to the mean. Each rank joins the sum or not, with equal chance. */
function lowerHalf(count: number): Float64Array {
  const mean = Math.floor((count * (count + 1)) / 4);
  const chances = new Float64Array(mean + 1);
  chances[0] = 1;
  for (let rank = 1; rank <= count; rank++) {
    for (let sum = Math.min(mean, (rank * (rank + 1)) / 2); sum >= 0; sum--) {
      const withRank = sum >= rank ? (chances[sum - rank] ?? 0) : 0;
      chances[sum] = ((chances[sum] ?? 0) + withRank) / 2;
    }
  }
  return chances;
}

function lastSumWithin(chances: Float64Array, tail: number): number | null {
  let last: number | null = null;
  let cumulative = 0;
  for (const [sum, chance] of chances.entries()) {
    cumulative += chance;
    if (cumulative > tail) break;
    last = sum;
  }
  return last;
}
