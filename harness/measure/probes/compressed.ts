import { createReadStream, readFileSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { z } from "zod";
import { type BuiltArtifact, pathsOf } from "../../model/artifact.js";
import type { Events } from "../../model/events.js";
import { cachedEntry } from "../../store/cache/entries.js";
import { hashFiles } from "../../store/hash.js";
import { metric, near, SIZE } from "../declare.js";
import type { Probe } from "../probe.js";

const CHUNK_BYTES = 1024 * 1024;

async function* bytesOf({ files }: BuiltArtifact): AsyncGenerator<Buffer> {
  for (const { path, bytes } of files) {
    yield* bytes <= CHUNK_BYTES ? [readFileSync(path)] : createReadStream(path, { highWaterMark: CHUNK_BYTES });
  }
}

/** Cached by the artifact's hash, because compressing a runtime takes seconds. */
async function compressedBytes(artifact: BuiltArtifact, events: Events): Promise<number> {
  const { files, sha256 } = artifact;
  // Caches that an engine fills where the program stands are not part of the artifact's hash.
  const contents = files.length === 1 ? sha256 : await hashFiles(pathsOf(artifact));
  const { facts } = await cachedEntry({
    kind: "facts",
    name: "gzip",
    key: { sha256: contents, zlib: process.versions.zlib },
    facts: z.int(),
    events,
    async fill() {
      let bytes = 0;
      await pipeline(bytesOf(artifact), createGzip({ level: 6, chunkSize: CHUNK_BYTES }), async (chunks) => {
        for await (const chunk of chunks) bytes += chunk.length;
      });
      return bytes;
    },
  });
  return facts;
}

const DOWNLOAD = { ...SIZE, ...near(0.001), belongsToBuild: true };

export const compressedProbe: Probe = {
  name: "download size",
  metrics: [metric("size.compressed", "The download: all that ships, under gzip -6", DOWNLOAD)],
  coversFiles: true,
  needsNoRun: true,
  isReadOnce: () => true,
  sampler: ({ artifact }, { events }) => ({
    sample: async () => ({ readings: { "size.compressed": await compressedBytes(artifact, events) } }),
  }),
};
