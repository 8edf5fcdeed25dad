// The names of Bun's platforms, and of the npm packages that hold Bun for them.

/** By Node's `process.platform` and by its `os.type()`, which results record. */
const SYSTEMS: Record<string, string> = { linux: "linux", darwin: "darwin", win32: "windows", windows_nt: "windows" };
const PROCESSORS = ["x64", "arm64"];

/** As the option `target` names it, such as `linux-arm64-musl`. Undefined where Bun has no release. */
export function bunPlatformOf(system: string, processor: string, isMusl: boolean): string | undefined {
  const name = SYSTEMS[system.toLowerCase()];
  return name && PROCESSORS.includes(processor) ? `${name}-${processor}${isMusl ? "-musl" : ""}` : undefined;
}

export const isWindows = (platform: string): boolean => platform.startsWith("windows-");

/** The package, and the executable's path in it. */
export function bunPackageFor(platform: string): { packageName: string; member: string } {
  return {
    packageName: `@oven/bun-${platform.replace("arm64", "aarch64")}`,
    member: isWindows(platform) ? "bin/bun.exe" : "bin/bun",
  };
}
