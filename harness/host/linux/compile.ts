import { existsSync } from "node:fs";
import { chmod, copyFile } from "node:fs/promises";
import { join } from "node:path";
import { attempt, Unmeasurable } from "../../model/errors.js";
import type { Events } from "../../model/events.js";
import { PACKAGE_ROOT } from "../../model/package.js";
import { hashFolder, hashValue } from "../../store/hash.js";
import { cachedPrograms, compile, compilerCommand, sourcesIn } from "../compile.js";

export interface NativePrograms {
  helper: string;
  calibration: string;
  "v8-flags": string;
}

export const PROGRAM_NAMES = ["helper", "calibration", "v8-flags"] as const;

const FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", "-O2", "-ffunction-sections", "-Wl,--gc-sections"];
/** It is loaded into other people's programs, so it brings no C library or sanitizer of its own. */
const LIBRARY_FLAGS = ["-shared", "-fPIC", "-nostdlib", "-fno-stack-protector", "-fno-sanitize=all"];
const INSTALL_COMPILER =
  "Install a C compiler with the Linux headers (on Debian or Ubuntu, `apt install gcc libc6-dev`), or name one in CC.";

const SOURCE_FOLDER = join(PACKAGE_ROOT, "harness/host/linux/c");

export const PACKED_ROOT = join(PACKAGE_ROOT, "dist/native");

/** Where a tarball holds the programs. The name says what they were built from and for, so no others are found. */
export async function packedFolder(): Promise<string> {
  const build = hashValue({ sources: await hashFolder(SOURCE_FOLDER), flags: FLAGS }).slice(0, 16);
  return join(PACKED_ROOT, `${process.platform}-${process.arch}-${build}`);
}

/** Only what is "dynamic" depends on this system's C library. */
export async function compileProgram(
  name: keyof NativePrograms,
  into: string,
): Promise<"static" | "dynamic" | "library"> {
  const sources = await sourcesIn(join(SOURCE_FOLDER, name));
  const link = (...flags: string[]) => compile([...FLAGS, ...flags, ...sources], join(into, name), INSTALL_COMPILER);
  if (name === "v8-flags") return link(...LIBRARY_FLAGS).then(() => "library");
  // A static helper is smaller in memory, and so hands a lower peak RSS down to the programs that it starts.
  if (!((await attempt(() => link("-static"))) instanceof Unmeasurable)) return "static";
  return link().then(() => "dynamic");
}

/** They run from a copy, since npm may drop the execute bit and the package's folder may be read-only. */
async function copyPrograms(packed: string, into: string): Promise<void> {
  for (const name of PROGRAM_NAMES) {
    await copyFile(join(packed, name), join(into, name));
    await chmod(join(into, name), 0o755);
  }
}

async function compilePrograms(into: string, events: Events): Promise<void> {
  events.step("Compiling the native helper, a small C program that times each run");
  for (const name of PROGRAM_NAMES) await compileProgram(name, into);
}

export async function nativePrograms(events: Events): Promise<NativePrograms> {
  if (process.platform !== "linux") {
    throw new Unmeasurable(
      `the native helper needs Linux, and this system is ${process.platform}`,
      "Run on Linux; a virtual machine will do.",
    );
  }
  const packed = await packedFolder();
  const isPacked = PROGRAM_NAMES.every((name) => existsSync(join(packed, name)));
  const key = isPacked
    ? { packed: await hashFolder(packed) }
    : { sources: await hashFolder(SOURCE_FOLDER), compiler: compilerCommand(), flags: FLAGS, arch: process.arch };
  const folder = await cachedPrograms("helper", key, events, (into) =>
    isPacked ? copyPrograms(packed, into) : compilePrograms(into, events),
  );
  return {
    helper: join(folder, "helper"),
    calibration: join(folder, "calibration"),
    "v8-flags": join(folder, "v8-flags"),
  };
}
