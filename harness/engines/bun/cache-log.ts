/** What Bun says on standard error under the switches below. */
export interface CacheLog {
  hits: number;
  misses: number;
  /** Seconds of decoding, by chunk name. Internal modules are left out. */
  decoded: Map<string, number>;
  /** The modules that were run, from the cache or not. */
  evaluated: Set<string>;
  /** The release lacks one of the switches, and so the program never began. */
  refusedSwitch: boolean;
}

export const LOG_HITS = { BUN_JSC_verboseDiskCache: "1" };
/** From 1.3.9. */
export const LOG_DECODES = { BUN_JSC_reportBytecodeCacheDecodeTimes: "1" };
export const LOG_MODULES = { BUN_JSC_dumpModuleLoadingState: "1" };

// Not anchored at the start: the program may have left its own line unfinished.
// In an ordered build, a remark follows the size of every chunk but the first.
const DECODED = /BytecodeCache: decoded (\/.*) \(\d+ bytes[^()]*\) in (\d+(?:\.\d+)?) ms\.$/gm;
const EVALUATED = /Loader \[evaluate\] (.*)$/gm;

export function readCacheLog(stderr: string): CacheLog {
  const occurrences = (text: string) => stderr.split(text).length - 1;
  const decoded = new Map<string, number>();
  for (const [, name = "", milliseconds] of stderr.matchAll(DECODED)) {
    // Each worker decodes its chunks anew.
    decoded.set(name, (decoded.get(name) ?? 0) + Number(milliseconds) / 1000);
  }
  return {
    hits: occurrences("[Disk Cache] Cache hit for sourceCode"),
    misses: occurrences("[Disk Cache] Cache miss for sourceCode"),
    decoded,
    evaluated: new Set(Array.from(stderr.matchAll(EVALUATED), ([, name = ""]) => name)),
    refusedSwitch: stderr.includes("invalid JSC environment variable"),
  };
}
