import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { z } from "zod";
import { announce, forecast } from "../../harness/build/forecast.js";
import { UsageError } from "../../harness/model/errors.js";
import { SILENT } from "../../harness/model/events.js";
import { cachedEntry } from "../../harness/store/cache/entries.js";
import { trimArtifacts } from "../../harness/store/cache/limit.js";
import { scratch } from "../support/bun.js";
import { benchmarksFor } from "../support/plans.js";
import { useEmptyCache } from "../support/registry.js";

test("the least recently used artifact goes first", async () => {
  useEmptyCache();
  const fill = (folder) => writeFile(join(folder, "app"), Buffer.alloc(100)).then(() => null);
  const use = async (name) => {
    await sleep(20);
    return (await cachedEntry({ kind: "artifacts", name, key: 0, facts: z.null(), events: SILENT, fill })).fresh;
  };
  for (const name of ["a", "b", "c", "a"]) await use(name);
  await trimArtifacts(250);
  expect([await use("a"), await use("c"), await use("b")]).toEqual([false, false, true]);
});

test("a long run is announced, and refused if the disk is too small", async () => {
  useEmptyCache();
  const ahead = await forecast(benchmarksFor({ suites: ["bytecode-order"] }));
  const notices = [];
  const events = { ...SILENT, notice: (text) => notices.push(text) };
  await expect(announce({ ...ahead, workBytes: 1e18 }, scratch(), events)).rejects.toThrow(UsageError);
  expect(notices[0]).toMatch(/To download, unless the cache has it: bun@1.4.0, bun@1.4.1, the packages of libs-12/);
  expect(notices[1]).toMatch(/bundle-12mb \(2 variants\), libs-12/);
  expect(ahead.cacheBytes).toBe(1446e6);
});
