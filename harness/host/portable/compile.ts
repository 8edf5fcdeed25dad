import { join } from "node:path";
import type { Events } from "../../model/events.js";
import { PACKAGE_ROOT } from "../../model/package.js";
import { hashFolder } from "../../store/hash.js";
import { cachedPrograms, compile, compilerCommand, sourcesIn } from "../compile.js";

const SOURCE_FOLDER = join(PACKAGE_ROOT, "harness/host/portable/c");
/** Both helpers speak one protocol, through these files. */
const BORROWED = {
  folder: join(PACKAGE_ROOT, "harness/host/linux/c/helper"),
  names: ["output.c", "reply.c", "request.c"],
};
const FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", "-O2"];
const INSTALL_COMPILER =
  "Install a C compiler (on macOS, `xcode-select --install`; on Debian or Ubuntu, `apt install gcc libc6-dev`), " +
  "or name one in CC.";

export async function compilePortablePrograms(into: string): Promise<void> {
  const helper = [
    ...["-iquote", BORROWED.folder, "-include", join(SOURCE_FOLDER, "helper/compatibility.h")],
    ...BORROWED.names.map((name) => join(BORROWED.folder, name)),
  ];
  for (const [name, more] of Object.entries({ helper, load: [] })) {
    const sources = await sourcesIn(join(SOURCE_FOLDER, name));
    await compile([...FLAGS, ...more, ...sources], join(into, name), INSTALL_COMPILER);
  }
}

/** Compiles them on first use. Throws `Unmeasurable`. */
export async function portablePrograms(events: Events): Promise<{ helper: string; load: string }> {
  const sources = await Promise.all([SOURCE_FOLDER, BORROWED.folder].map((folder) => hashFolder(folder)));
  const key = { sources, compiler: compilerCommand(), flags: FLAGS, platform: process.platform, arch: process.arch };
  const folder = await cachedPrograms("portable-helper", key, events, (into) => {
    events.step("Compiling the portable helper, a small C program that times each run");
    return compilePortablePrograms(into);
  });
  return { helper: join(folder, "helper"), load: join(folder, "load") };
}
