import { realpath } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import Config from "@npmcli/config";
import type { Options } from "pacote";
import which from "which";

// This module of @npmcli/config has no published types.
const npmDefinitions: Pick<Config.Options, "definitions" | "shorthands" | "flatten"> = createRequire(import.meta.url)(
  "@npmcli/config/lib/definitions",
);

/** npm's defaults wait for over a minute on a registry that is down. These hold unless the user has set their own. */
const QUICK_FAILURE = {
  "fetch-retries": 2,
  "fetch-retry-mintimeout": 250,
  "fetch-retry-maxtimeout": 1000,
  "fetch-timeout": 15_000,
};

/** The registry, credentials, proxy and certificates that `npm` would use in the current folder. */
export async function loadNpmOptions(): Promise<Options> {
  const { definitions, shorthands, flatten } = npmDefinitions;
  // Loading writes settings into `env`, and they must not reach the programs that we start.
  const env = { ...process.env };
  const config = new Config({ npmPath: await npmFolder(), definitions, shorthands, flatten, argv: [], env });
  await config.load();
  for (const [key, value] of Object.entries(QUICK_FAILURE)) {
    if (config.isDefault(key)) config.set(key, value);
  }
  // We keep the unpacked file, so npm's cache is neither written (`cache`) nor read (`preferOnline`).
  return { ...config.flat, cache: undefined, preferOnline: true, preferOffline: false };
}

/** Where npm is installed. Distributions put a built-in npmrc there, which tells where the global one is. */
async function npmFolder(): Promise<string> {
  const npm = await which("npm", { nothrow: true });
  return resolve(dirname(npm ? await realpath(npm) : process.execPath), "..");
}
