import { execa } from "execa";
import { expect, test } from "vitest";
import { scratch } from "../support/bun.js";
import { BENCH } from "../support/cli.js";
import { QUICK } from "../support/faults.js";
import { skipBecause } from "../support/needs.js";

const PREPARE = {
  full: 'mount -t tmpfs -o size=4k none "$0" && head -c 4096 /dev/zero > "$0/filler"',
  "read-only": 'mount -t tmpfs -o ro none "$0"',
};
const SMALL = ["--command", "/bin/true"];
const BUILT = ["--fixture", "hello", "--variant", "bun@1.4.1"];

test.for([
  ["full", "--out", SMALL, 3, /Cannot write .*no space left.*another --out/],
  ["read-only", "--out", SMALL, 2, /Cannot write into .*read-only.*--out/],
  ["full", "--work-dir", BUILT, 2, /which has 0 B free.*--work-dir/],
  ["read-only", "--work-dir", SMALL, 2, /Cannot work in .*read-only.*--work-dir/],
  ["full", "cache", SMALL, 3, /disk is full.*COLDBENCH_CACHE_DIR/],
  ["read-only", "cache", SMALL, 3, /read-only.*COLDBENCH_CACHE_DIR/],
])("a %s disk for %s names cause and remedy", async ([state, place, subject, code, message], context) => {
  const disk = scratch("disk");
  const places = { "--out": scratch("out"), "--work-dir": scratch("work") };
  const env = place === "cache" ? { COLDBENCH_CACHE_DIR: disk } : {};
  if (place !== "cache") places[place] = disk;
  const command = [process.execPath, BENCH, "run", ...subject, ...QUICK, ...Object.entries(places).flat()];
  // The mount is private to these processes and goes with them.
  const args = ["-rm", "sh", "-c", `${PREPARE[state]} && exec "$@"`, disk, ...command];
  const { exitCode, stderr } = await execa("unshare", args, { env, cwd: scratch(), reject: false });
  if (/^(unshare|mount):/.test(stderr)) skipBecause(context, `it needs user namespaces (${stderr})`);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(exitCode).toBe(code);
});
