import { readFile, stat } from "node:fs/promises";
import os from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { isNonGlibcLinuxSync } from "detect-libc";
import { execa } from "execa";
import type { Machine } from "../model/result.js";
import type { Host } from "./host.js";

const LOAD_WINDOW_MILLISECONDS = 250;

export async function mountOf(path: string): Promise<{ type: string | null; device: string | null }> {
  const { stdout } = await execa("findmnt", ["-nro", "FSTYPE,MAJ:MIN", "--target", path], { reject: false });
  // Of mounts stacked on one folder, the last is the one in use.
  const [type, device] = (stdout ?? "").split("\n").at(-1)?.split(" ") ?? [];
  return { type: type || null, device: device ?? null };
}

async function readAheadBytes(device: string | null): Promise<number | null> {
  const block = `/sys/dev/block/${device}`;
  const isPartition = await stat(`${block}/partition`).catch(() => false);
  const text = await readFile(`${block}${isPartition ? "/.." : ""}/queue/read_ahead_kb`, "utf8").catch(() => null);
  return text === null ? null : Number(text) * 1024;
}

const systemInformation = async () => (await import("systeminformation")).default;

async function describeProcessor(): Promise<Pick<Machine, "governor" | "virtual">> {
  const read = (path: string) => readFile(path, "utf8").catch(() => "");
  // The library starts seven shells to learn the same.
  if (/^flags\s*:.* hypervisor\b/m.test(await read("/proc/cpuinfo"))) {
    const governor = await read("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor");
    return { governor: governor.trim() || null, virtual: true };
  }
  const system = await systemInformation();
  const [cpu, hardware] = await Promise.all([system.cpu(), system.system()]);
  return { governor: cpu?.governor || null, virtual: hardware?.virtual || cpu?.flags?.includes("hypervisor") || false };
}

/** Holds nothing that names the host or its user, so that a result can be committed. */
async function describeMachine(workFolder: string, pageBytes: number | null): Promise<Machine> {
  const [{ governor, virtual }, mount] = await Promise.all([describeProcessor(), mountOf(workFolder)]);
  return {
    system: os.type(),
    // A locally built kernel often carries its host's or builder's name after the number.
    kernel: /^[\d.]*\d/.exec(os.release())?.[0] ?? "unknown",
    architecture: os.arch(),
    ...(isNonGlibcLinuxSync() && { isMusl: true }),
    processor: os.cpus()[0]?.model.trim() || null,
    cores: os.availableParallelism(),
    memoryBytes: os.totalmem(),
    governor,
    virtual,
    pageBytes,
    fileSystem: mount.type,
    readAheadBytes: await readAheadBytes(mount.device),
    node: process.versions.node,
    load: null,
  };
}

/** The share of all cores that other work takes while we are idle. */
async function currentLoad(): Promise<number | null> {
  const system = await systemInformation();
  // Each call reports on the time since the one before.
  await system.currentLoad();
  await sleep(LOAD_WINDOW_MILLISECONDS);
  const percent = (await system.currentLoad())?.currentLoad;
  return typeof percent === "number" && Number.isFinite(percent) ? Math.round(percent) / 100 : null;
}

/** What every real host says of the machine in the same way. */
export const thisMachine = (workFolder: string, pageBytes: number | null): Pick<Host, "describe" | "load" | "now"> => ({
  describe: () => describeMachine(workFolder, pageBytes),
  load: currentLoad,
  now: () => performance.now() / 1000,
});
