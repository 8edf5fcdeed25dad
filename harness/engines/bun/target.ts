// Building for another platform. Left alone, Bun would download that platform's runtime by itself, unverified.

import semver from "semver";
import { z } from "zod";
import { isWindows } from "../../model/bun-package.js";
import { UsageError } from "../../model/errors.js";
import type { Events } from "../../model/events.js";
import type { BuildOptions, BuildSpec, OptionDefinition, Target } from "../engine.js";
import { obtainFromNpm } from "../npm/obtain.js";
import type { ObtainedBun } from "./obtain.js";
import { bunPackage, platformName } from "./releases.js";
import { flagsListedIn } from "./run-flags.js";

export const RUNTIME_FLAG = "--compile-executable-path";

const TARGETS = [
  ...["linux-x64", "linux-arm64", "linux-x64-musl", "linux-arm64-musl"],
  ...["darwin-x64", "darwin-arm64", "windows-x64", "windows-arm64"],
  ...["linux-x64-baseline", "linux-x64-musl-baseline", "darwin-x64-baseline", "windows-x64-baseline"],
];

/** Bun's own flag and packages, and Node, spell the same platforms in other ways. */
const spelt = (typed: string): string =>
  typed.toLowerCase().replace(/^bun-/, "").replace("aarch64", "arm64").replace("win32", "windows");

export const TARGET: OptionDefinition = {
  name: "target",
  meaning: "Build for this platform. For another than this machine's, there are sizes only",
  value: { pattern: /^[\w.-]+$/, example: "darwin-arm64" },
};

/** Undefined where the options name no platform, or that of the machine. Throws `UsageError` for an unknown one. */
export function foreignPlatform(options: BuildOptions): string | undefined {
  const typed = options.get(TARGET.name);
  if (!typed) return undefined;
  const platform = spelt(typed);
  if (TARGETS.includes(platform)) return platform === platformName() ? undefined : platform;
  throw new UsageError(`There is no target ${JSON.stringify(typed)}. Choose one of ${TARGETS.join(", ")}.`);
}

/** Before it, bytecode is laid out for the machine that builds. */
const PORTABLE_BYTECODE = "1.4.1";

const hasBoundBytecode = (bun: ObtainedBun, options: BuildOptions): boolean =>
  !options.has("no-bytecode") && semver.lt(bun.version, PORTABLE_BYTECODE);

const BYTECODE_REMEDY = `Use bun@${PORTABLE_BYTECODE} or later, or add no-bytecode.`;

function whyNot(bun: ObtainedBun, platform: string, { options, flags }: BuildSpec): string | undefined {
  if (bun.isLocal) return "a local build has no runtime for it on npm. Name a release, such as bun@1.4.1.";
  if (!flagsListedIn(bun.helpText).has(RUNTIME_FLAG))
    return `it has no ${RUNTIME_FLAG}, and would download a runtime by itself. Use a later release.`;
  if (options.has("aot") || flags.includes("--aot")) return "aot compiles only for the machine that builds. Drop it.";
  if (options.has("order")) return "order records a run, and that build cannot run here. Drop it.";
  if (hasBoundBytecode(bun, options) && isWindows(platform) !== isWindows(platformName()))
    return `its bytecode crashes between Windows and other systems. ${BYTECODE_REMEDY}`;
  return undefined;
}

/** What may make the executable differ from one built on its own platform. `files` are those that the build read. */
export function targetWarnings(bun: ObtainedBun, options: BuildOptions, files: readonly string[]): string[] {
  const addon = files.find((file) => file.endsWith(".node"));
  return [
    hasBoundBytecode(bun, options) &&
      `the bytecode of Bun ${bun.version} is laid out for this machine, and may crash on another platform. ${BYTECODE_REMEDY}`,
    addon !== undefined &&
      `it embeds ${addon} as it is installed here. Check that this native addon is the one for the target.`,
  ].filter((warning) => warning !== false);
}

/** Bun adds the ending to an executable for Windows. */
export const executableName = (name: string, target?: Target): string =>
  (target ? isWindows(target.platform) : process.platform === "win32") ? `${name}.exe` : name;

/** Its flags as the build commands show them. Whoever repeats those installs the runtime's package. */
export function shownFlags({ platform }: Target): string[] {
  const { packageName, member } = bunPackage(platform);
  return flagsFor(platform, `node_modules/${packageName}/${member}`);
}

const flagsFor = (platform: string, runtime: string) => [`--target=bun-${platform}`, `${RUNTIME_FLAG}=${runtime}`];

/** The same release's runtime for the platform. Throws `UsageError` for what that build cannot have. */
export async function obtainTarget(
  bun: ObtainedBun,
  platform: string,
  spec: BuildSpec,
  events: Events,
): Promise<Target & { sha256: string }> {
  const obstacle = whyNot(bun, platform, spec);
  if (obstacle) throw new UsageError(`Bun ${bun.version} cannot build for ${platform} here: ${obstacle}`);
  const { executable, sha256 } = await obtainFromNpm(
    { label: `Bun for ${platform}`, ...bunPackage(platform), facts: z.null(), examine: async () => null },
    bun.version,
    events,
  ).catch((error: unknown) => {
    if (!(error instanceof UsageError)) throw error;
    throw new UsageError(`Bun ${bun.version} was not published for ${platform}. Choose another release or target.`);
  });
  return { platform, sha256, flags: flagsFor(platform, executable) };
}
