import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { cachedVersions, listVersions, obtainFromNpm } from "../../harness/engines/npm/obtain.js";
import { RegistryPackage } from "../../harness/engines/npm/registry.js";
import { StepError, UsageError } from "../../harness/model/errors.js";
import { listFiles } from "../../harness/store/hash.js";
import { recordEvents, startRegistry, TOKEN, tarball, useEmptyCache } from "../support/registry.js";

const BODY = randomBytes(3_000_000);
const ARCHIVE = tarball({ "package/README": "text", "package/bin/tool": BODY });
const SMALL = tarball({ "package/bin/tool": "small" });
const TOOL = {
  label: "Tool",
  packageName: "@test/tool",
  member: "bin/tool",
  facts: z.null(),
  examine: async () => null,
};

async function setUp(archives = { "1.0.0": ARCHIVE, "1.2.0": SMALL, "1.10.0": SMALL, "2.0.0-canary.1": SMALL }) {
  const root = useEmptyCache();
  const tags = { latest: "1.2.0", canary: "2.0.0-canary.1" };
  const registry = await startRegistry(archives, tags);
  const events = recordEvents();
  return { root, registry, tags, events, obtain: (spec) => obtainFromNpm(TOOL, spec, events) };
}

test("downloads one file with progress, keeps no second copy or token, and then asks nothing", async () => {
  const { root, registry, events, obtain } = await setUp();
  const first = await obtain("1.0.0");
  expect(readFileSync(first.executable).equals(BODY)).toBe(true);
  expect(events.progress.at(-1)).toEqual([BODY.length, BODY.length, "bytes"]);
  expect(await obtain("v1.0.0")).toEqual(first);
  expect(registry.requests).toHaveLength(2);
  expect(existsSync(registry.npmCache)).toBe(false);
  for (const file of await listFiles(root)) expect(readFileSync(join(root, file)).includes(TOKEN)).toBe(false);
});

test("a release that npm's settings hold back is refused with their names", async () => {
  const { registry, obtain } = await setUp();
  vi.stubEnv("npm_config_before", "2020-01-01");
  const listing = { versions: { "1.2.0": { version: "1.2.0" } }, time: { "1.2.0": "2021-01-01T00:00:00Z" } };
  registry.fault = (_, response) => response.end(JSON.stringify(listing));
  await expect(obtain("1.2.0")).rejects.toThrow(/`before` or `min-release-age`.*older version/);
});

test("tags and ranges follow the registry, and offline keep their last answer with a notice", async () => {
  const { registry, tags, events, obtain } = await setUp();
  const resolveAll = () => Promise.all(["latest", "Canary", "1.x", "~1.2"].map(async (s) => (await obtain(s)).version));
  expect(await resolveAll()).toEqual(["1.2.0", "2.0.0-canary.1", "1.10.0", "1.2.0"]);
  tags.latest = "1.10.0";
  const online = await resolveAll();
  expect(online[0]).toBe("1.10.0");
  const listed = await listVersions(TOOL.packageName, events);
  expect(listed).toEqual(["1.0.0", "1.2.0", "1.10.0", "2.0.0-canary.1"]);
  expect(events.notices).toEqual([]);

  await registry.stop();
  expect(await resolveAll()).toEqual(online);
  expect(await listVersions(TOOL.packageName, events)).toEqual(listed);
  expect(events.notices).toEqual(Array(5).fill(expect.stringContaining("last known")));
  expect(await cachedVersions(TOOL.packageName)).toEqual(listed.slice(1));
  await expect(obtain("1.0.0")).rejects.toThrow(/refused the connection/);
  await expect(obtain("^3")).rejects.toThrow(StepError);
});

test.each([
  ["1.2.1", "1.2.0, 1.10.0."],
  ["lastest", "latest"],
  ["2.0.0-canary.2", "2.0.0-canary.1"],
  ["constructor", ""],
  ["^9", "1.10.0."],
])("%s is a usage error with the nearest names", async (spec, nearest) => {
  const error = await (await setUp()).obtain(spec).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(`Nearest: ${nearest}`);
});

const everywhere = (answer) => (registry) => {
  registry.fault = (_request, response) => answer(response);
};
const onTarball = (answer) => (registry) => {
  registry.fault = (request, response) => request.url.endsWith(".tgz") && (answer(response) ?? true);
};
const half = (response, then) => {
  response.writeHead(200, { "content-length": ARCHIVE.length }).write(ARCHIVE.subarray(0, BODY.length / 2), then);
};
const impatient = (arrange) => (registry) => {
  vi.stubEnv("npm_config_fetch_timeout", "300");
  arrange(registry);
};

test.each([
  ["a missing package", everywhere((response) => response.writeHead(404).end()), /404/],
  ["a missing tarball", onTarball((response) => response.writeHead(404).end()), /404/],
  ["a rate limit", everywhere((response) => response.writeHead(429).end()), /limiting/],
  ["a refused token", everywhere((response) => response.writeHead(401).end()), /npm login/],
  ["an echoed token", everywhere((response) => response.writeHead(500).end(`{"error":"${TOKEN}"}`)), /500/],
  ["a web page", everywhere((response) => response.end("<html>")), /unreadable/],
  ["a registry that is down", (registry) => registry.stop(), /refused the connection/],
  ["a silent registry", impatient(everywhere(() => true)), /in time|late/],
  ["a stalled body", impatient(onTarball((response) => half(response))), /in time|late|broke/],
  ["a cut body", onTarball((response) => half(response, () => response.destroy())), /broke/],
  ["a wrong hash", onTarball((response) => response.end(SMALL)), /checksum/],
  [
    "a wrong hash on a long body",
    onTarball((response) => response.end(tarball({ "package/bin/tool": BODY }))),
    /checksum/,
  ],
  ["no hash", (registry) => Object.assign(registry, { checksum() {} }), /no checksum/],
  [
    "a password in the address",
    (registry) => {
      vi.stubEnv("npm_config_registry", registry.url.replace("//", `//user:${TOKEN}@`));
      registry.fault = (_request, response) => response.socket.end("not HTTP\r\n");
    },
    /127\.0\.0\.1/,
  ],
])("%s is a step error that leaves nothing behind", async (_name, arrange, message) => {
  const { root, registry, obtain } = await setUp();
  await arrange(registry);
  const error = await obtain("1.0.0").catch((thrown) => thrown);
  expect(error).toBeInstanceOf(StepError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain(TOKEN);
  expect(readdirSync(join(root, "engines"))).toEqual([]);
});

test("no name in an archive reaches the disk", async () => {
  const escaping = { "package/../../../escaped": "x" };
  const archives = { "1.0.0": tarball({ ...escaping, "package/bin/tool": "x" }), "1.2.0": tarball(escaping) };
  const { root, obtain } = await setUp(archives);
  await obtain("1.0.0");
  await expect(obtain("1.2.0")).rejects.toThrow(/holds no file bin\/tool/);
  expect((await listFiles(root)).filter((file) => file.includes("escaped"))).toEqual([]);
});

test("a cached file that was cut short is downloaded again", async () => {
  const { events, obtain } = await setUp();
  truncateSync((await obtain("1.0.0")).executable, 10);
  expect(readFileSync((await obtain("1.0.0")).executable).equals(BODY)).toBe(true);
  expect(events.notices).toEqual([expect.stringContaining("cut short")]);
});

test("a disk that fills up during a download is not blamed on the registry", async () => {
  const { events } = await setUp();
  const source = await RegistryPackage.open(TOOL.packageName);
  await expect(source.download("1.0.0", TOOL.member, "/dev/full", events)).rejects.toThrow(/the disk is full/);
});
