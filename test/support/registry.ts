import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Header } from "tar";
import { onTestFinished, vi } from "vitest";
import { scratch, writeFiles } from "./bun.js";

export const TOKEN = "a-made-up-token-for-tests";

/** Points this test, and the processes that it starts, at an empty cache. */
export function useEmptyCache() {
  const root = scratch("cache é");
  vi.stubEnv("COLDBENCH_CACHE_DIR", root);
  onTestFinished(() => vi.unstubAllEnvs());
  return root;
}

export function recordEvents() {
  const seen = { steps: [], progress: [], notices: [] };
  return {
    ...seen,
    step: (text) => seen.steps.push(text),
    advance: (...report) => seen.progress.push(report),
    notice: (text) => seen.notices.push(text),
  };
}

/** A gzipped tar archive, with the names exactly as given. */
export function tarball(files) {
  const blocks = Object.entries(files).flatMap(([path, contents]) => {
    const body = Buffer.from(contents);
    const header = new Header({ path, size: body.length, mode: 0o644, type: "File" });
    header.encode();
    return [header.block, body, Buffer.alloc(-body.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]), { level: 0 });
}

/**
 * Serves `archives` (version to tarball) under any package name on loopback, and makes it this test's only npm
 * configuration. It demands TOKEN. Set `fault` to a function that answers a request in its place and returns true.
 */
export async function startRegistry(archives, tags = {}) {
  const checksum = (bytes) => `sha512-${createHash("sha512").update(bytes).digest("base64")}`;
  const server = createServer((request, response) => {
    registry.requests.push(request.url);
    if (registry.fault?.(request, response)) return;
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return void response.writeHead(401).end();
    const path = decodeURIComponent(request.url.slice(1));
    if (path.endsWith(".tgz")) return void response.end(archives[path.slice(0, -".tgz".length)]);
    const versions = Object.entries(archives).map(([version, bytes]) => {
      const dist = { tarball: `${registry.url}${version}.tgz`, integrity: registry.checksum(bytes) };
      return [version, { name: path, version, dist }];
    });
    response.end(JSON.stringify({ name: path, "dist-tags": tags, versions: Object.fromEntries(versions) }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const address = `//127.0.0.1:${server.address().port}/`;
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  const home = writeFiles({ npmrc: `${address}:_authToken=${TOKEN}\n` });
  const registry = { url: `http:${address}`, requests: [], fault: null, checksum, stop, npmCache: join(home, "cache") };

  for (const name of Object.keys(process.env)) {
    if (/^npm_config_|^(https?_)?proxy$/i.test(name)) vi.stubEnv(name, undefined);
  }
  vi.stubEnv("npm_config_registry", registry.url);
  vi.stubEnv("npm_config_userconfig", join(home, "npmrc"));
  vi.stubEnv("npm_config_globalconfig", join(home, "absent"));
  vi.stubEnv("npm_config_cache", registry.npmCache);
  vi.stubEnv("npm_config_fetch_retry_mintimeout", "1");
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await stop();
  });
  return registry;
}
