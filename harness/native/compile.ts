import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { split } from "shlex";
import { z } from "zod";
import { cachedEntry } from "../cache/entries.js";
import { hashFolder } from "../cache/hash.js";
import { messageOf } from "../errors.js";
import type { Events } from "../events.js";
import { PACKAGE_ROOT } from "../package.js";
import { HelperUnavailable } from "./launch.js";

export interface NativePrograms {
  helper: string;
  calibration: string;
}

const FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", "-O2", "-ffunction-sections", "-Wl,--gc-sections"];
const INSTALL_COMPILER =
  "Install a C compiler with the Linux headers (on Debian or Ubuntu, `apt install gcc libc6-dev`), or name one in CC.";

const SOURCE_FOLDER = join(PACKAGE_ROOT, "harness/native/c");

/** As in make, CC may hold arguments: `ccache gcc`. */
function compilerCommand(): { program: string; args: string[] } {
  try {
    const [program = "cc", ...args] = split(process.env.CC ?? "");
    return { program, args };
  } catch (error) {
    throw new HelperUnavailable(`CC is not a command (${messageOf(error)})`, "Correct or unset CC.");
  }
}

async function compileProgram(name: keyof NativePrograms, into: string): Promise<void> {
  const { program, args } = compilerCommand();
  const folder = join(SOURCE_FOLDER, name);
  const sources = (await readdir(folder)).filter((file) => file.endsWith(".c")).map((file) => join(folder, file));
  const link = (...flags: string[]) =>
    execa(program, [...args, ...FLAGS, ...flags, ...sources.sort(), "-o", join(into, name)], { reject: false });
  // A static helper is smaller in memory, and so hands a lower peak RSS down to the programs that it starts.
  if (!(await link("-static")).failed) return;
  const dynamic = await link();
  if (!dynamic.failed) return;
  if (dynamic.code === "ENOENT") {
    throw new HelperUnavailable(`there is no C compiler (${program} was not found)`, INSTALL_COMPILER);
  }
  const firstError = dynamic.stderr.split("\n").find((line) => /error/i.test(line));
  const cause = firstError ?? dynamic.code ?? `exit code ${dynamic.exitCode}`;
  throw new HelperUnavailable(`${program} could not compile the native helper (${cause})`, INSTALL_COMPILER);
}

export async function nativePrograms(events: Events): Promise<NativePrograms> {
  if (process.platform !== "linux") {
    throw new HelperUnavailable(
      `the native helper needs Linux, and this system is ${process.platform}`,
      "Run on Linux; a virtual machine will do.",
    );
  }
  const { folder } = await cachedEntry({
    kind: "helper",
    name: "helper",
    key: { sources: await hashFolder(SOURCE_FOLDER), compiler: compilerCommand(), flags: FLAGS, arch: process.arch },
    facts: z.object({}),
    events,
    async fill(into) {
      events.step("Compiling the native helper");
      await compileProgram("helper", into);
      await compileProgram("calibration", into);
      return {};
    },
  });
  return { helper: join(folder, "helper"), calibration: join(folder, "calibration") };
}
