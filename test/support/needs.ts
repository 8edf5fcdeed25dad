import which from "which";

const HOW_TO_GET = {
  actionlint: "micromamba create -y -p DIR -c conda-forge actionlint, then add DIR/bin to PATH",
  valgrind: "apt install valgrind",
  strace: "apt install strace",
  script: "apt install bsdutils",
  "mkfs.btrfs": "apt install btrfs-progs",
  chromium: "apt install chromium",
  micromamba: "see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html",
};

/** Skips the test whose context this is. In CI, where nothing may be skipped, fails it. */
export function skipBecause(context, reason): never {
  if (process.env.CI === "true") throw new Error(`This test cannot be skipped in CI: ${reason}`);
  console.warn(`Skipped "${context.task.name}": ${reason}`);
  return context.skip(reason);
}

/** The path of a program: `test("...", (context) => { const path = needs(context, "valgrind"); ... })`. */
export function needs(context, program: keyof typeof HOW_TO_GET) {
  const path = which.sync(program, { nothrow: true });
  return path ?? skipBecause(context, `${program} is not installed (${HOW_TO_GET[program]})`);
}
