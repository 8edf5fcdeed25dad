// The answer for one profile, in sentences.
import { isOfFailedScenario } from "../../harness/model/expectation.js";
import { isPackageName } from "../../harness/model/loaded.js";
import type { Profile, Profiles } from "../../harness/model/profile.js";
import { PROFILE_ROW } from "../../harness/model/recording.js";
import type { Block, Notice } from "../blocks.js";
import { failureNotice, warningNotice } from "../comparison/notices.js";
import { counted } from "../history/blocks.js";
import { listOf } from "../list.js";
import { quoted } from "./quotes.js";
import { placeText, shareText, timeText } from "./words.js";

/** Beyond this, the profiler has changed what it measures. */
const MOST_SLOWDOWN = 1.3;
/** Up to this, the profile sums to about a plain run. */
const MOST_EXCESS = 1.1;
const PARTS_NAMED = 3;

const IN_A_SENTENCE = new Map<string, string>([
  [PROFILE_ROW.waiting, "waiting"],
  [PROFILE_ROW.loading, "loading that is not tied to a module"],
  [PROFILE_ROW.unplaced, "work that could not be placed"],
]);

export const nameInSentence = (name: string): string =>
  isPackageName(name) ? quoted(name) : (IN_A_SENTENCE.get(name) ?? name.replace(/^\((.*)\)$/, "$1"));

/** The shares are of the profile's total, which is not quite the time of a plain run, so both are named. */
export function leadBlocks(profile: Profile): Block[] {
  const { plain, profiled, total, packages } = profile;
  const parts = packages
    .filter(({ time }) => time > 0)
    .slice(0, PARTS_NAMED)
    .map(({ name, time }) => `${nameInSentence(name)} (${timeText(time)}, ${shareText(time, total)})`);
  const where = parts.length > 0 ? ` Of the ${timeText(total)} in its profile, the most goes to ${listOf(parts)}.` : "";
  const lead: Block = { kind: "paragraph", text: `${placeText(profile)} takes ${timeText(plain)}.${where}` };
  if (profiled <= MOST_SLOWDOWN * plain) return [lead];
  // Rounded up, so that it never reads as the limit itself.
  const times = (Math.ceil((profiled / plain) * 100 - 1e-9) / 100).toFixed(2);
  const effect =
    total > plain * MOST_EXCESS
      ? "so the times below may be too high"
      : "which may shift the shares below. The profiler's own work is left out of them";
  const text = `A profiled run took ${times} times as long as a plain one, ${effect}.`;
  return [lead, { kind: "notice", tone: "warning", text }];
}

export const runsSentence = ({ plain, profiled, runs }: Profile): string =>
  `A plain run took ${timeText(plain)} and a profiled one ${timeText(profiled)} (${runs > 1 ? "medians of " : ""}${counted(runs, "run")}).`;

/** They decide the exit code or what the figures are of, so they come before the answer. */
export const failureNotices = ({ failures, warnings }: Profiles): Notice[] => [
  ...failures.map(failureNotice),
  ...warnings.filter(isOfFailedScenario).map(warningNotice),
];

/** They follow the answer. */
export function profileNotices({ unavailable, warnings }: Profiles): Notice[] {
  return [
    ...unavailable.map(
      (one): Notice => ({ kind: "notice", tone: "warning", text: `No profile of ${placeText(one)}: ${one.reason}` }),
    ),
    ...warnings.filter((warning) => !isOfFailedScenario(warning)).map(warningNotice),
  ];
}
