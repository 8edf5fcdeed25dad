// `npm run test:machines -- [GUEST...] [--tests PATTERN]` runs the helper's tests on other kernels, under QEMU.
// It needs root on Debian, keeps its downloads in .bench/machines, and is not part of CI. A guest has one processor
// and no network device.
import { chmod, copyFile, mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Argument, Command } from "commander";
import { execa } from "execa";
import which from "which";
import { PACKAGE_ROOT } from "../../harness/model/package.js";
import { bootFiles, diskImage } from "./debian.js";
import { ARCHITECTURES, GUESTS, type Guest } from "./guests.js";
import { TEST_FILES, writeProject } from "./project.js";

const INSTALL =
  "apt install qemu-system-arm qemu-system-x86 gcc-aarch64-linux-gnu libc6-dev-arm64-cross mmdebstrap e2fsprogs kmod cpio";
/** Only catches a guest that hangs. */
const TIMEOUT_MILLISECONDS = 60 * 60_000;

async function writeInitramfs(guest: Guest, pattern: string, folder: string): Promise<string[]> {
  const { image, busybox, modules } = await bootFiles(guest);
  const [root, archive] = [join(folder, "root"), join(folder, "initramfs")];
  await mkdir(join(root, "modules"), { recursive: true });
  for (const [index, module] of modules.entries()) {
    await copyFile(module, join(root, "modules", `${String(index).padStart(2, "0")}-${basename(module)}`));
  }
  await copyFile(busybox, join(root, "busybox"));
  await copyFile(join(PACKAGE_ROOT, "scripts/machines/init.sh"), join(root, "init"));
  await chmod(join(root, "init"), 0o755);
  await writeProject(guest.architecture, join(root, "project"));
  const settings = { files: TEST_FILES, pattern, expected: { ...guest.expected, architecture: guest.architecture } };
  await writeFile(join(root, "project/guest.json"), JSON.stringify(settings));
  const input = (await readdir(root, { recursive: true })).sort().join("\n");
  await execa("cpio", ["--create", "--format=newc", "--owner=0:0", "-O", archive], { cwd: root, input });
  return ["-kernel", image, "-initrd", archive];
}

/** Prints the guest's console, and says whether its tests passed. */
async function boot(guest: Guest, kernelFlags: string[]): Promise<boolean> {
  const { emulator, console: terminal } = ARCHITECTURES[guest.architecture];
  const [program, ...machine] = emulator;
  const disk = (await diskImage(guest.architecture)).replaceAll(",", ",,");
  const flags = [
    ...["-nodefaults", "-nic", "none", "-display", "none", "-serial", "stdio", "-no-reboot", "-smp", "1", "-m", "2G"],
    // The guest's clock counts its instructions, so time limits in the tests hold however slow the emulation is.
    ...["-accel", "tcg", "-icount", "shift=0"],
    ...["-drive", `file=${disk},format=raw,if=virtio,snapshot=on`],
    ...["-append", `console=${terminal} quiet panic=-1 cryptomgr.notests`],
  ];
  const { stdout } = await execa(program, [...machine, ...flags, ...kernelFlags], {
    stdio: ["ignore", ["pipe", "inherit"], "inherit"],
    timeout: TIMEOUT_MILLISECONDS,
  });
  return /^[1-9]\d* passed, 0 failed/m.test(stdout);
}

const command = new Command()
  .addArgument(new Argument("[guests...]").choices(Object.keys(GUESTS)))
  .option("--tests <pattern>", "only tests whose names match", "")
  .parse();
const chosen = Object.entries(GUESTS).filter(([name]) => command.args.length === 0 || command.args.includes(name));

const tools = chosen.flatMap(([, { architecture }]) => {
  const { emulator, compiler } = ARCHITECTURES[architecture];
  return [emulator[0], compiler];
});
const missing = [...tools, "mmdebstrap", "mkfs.ext4", "modinfo", "cpio"].find(
  (tool) => !which.sync(tool, { nothrow: true }),
);
if (missing) command.error(`${missing} was not found. On Debian, run \`${INSTALL}\`.`);

for (const [name, guest] of chosen) {
  console.log(`Guest ${name}`);
  const folder = await mkdtemp(join(tmpdir(), "coldbench-guest-"));
  try {
    const hasPassed = await boot(guest, await writeInitramfs(guest, command.opts<{ tests: string }>().tests, folder));
    console.log(`Guest ${name} ${hasPassed ? "passed" : "failed"}.`);
    if (!hasPassed) process.exitCode = 1;
  } finally {
    await rm(folder, { recursive: true });
  }
}
