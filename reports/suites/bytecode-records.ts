import { type MeasuredRow, measured, NEW, OLD, ofBytecode, type Published, type SuiteTable } from "./suite-table.js";

const VARIANTS = [OLD, NEW, { label: "bun@1.4.1:no-borrowed-bytecode", heading: "1.4.1 copying" }];
const AT_LOAD: Published = ["14.8 MB", "13.6 MB"];

const ARTIFACT = {
  title: "Artifact",
  rows: [
    ofBytecode("Source", "bytes", ({ sourceBytes }) => sourceBytes, ["30.4 MB", "30.4 MB"]),
    measured("Functions", "count.functions", undefined, ["135,000", "135,000"]),
    measured("Cache", "size.bytecode", undefined, ["105.0 MB", "89.4 MB"]),
    ofBytecode("Cache per source byte", "ratio", (cache) => cache.bytesPerSourceByte, ["3.45", "2.94"]),
    ofBytecode("Record bytes per function", "count", (cache) => cache.recordBytesPerFunction, [
      "about 122",
      "about 50",
    ]),
    ofBytecode("Duplicate strings", "share", ({ strings }) => strings.duplicateShare, ["58%", "none"]),
    measured("Executable", "size.total"),
  ],
};

const BUILD = {
  title: "The whole build",
  rows: [measured("Time", "build.wall", undefined, ["68 s", "4.9 s"]), measured("Peak RSS", "build.rss")],
};

const touched = (scenario: string, published?: Published) =>
  measured(scenario, "touched.bytecode", scenario, published);

const wholeRun = (scenario: string, peak?: Published): MeasuredRow[] => [
  measured("Process time", "wall.warm", scenario),
  measured("Peak RSS", "rss.peak", scenario, peak),
];

export const bytecodeRecords: SuiteTable = {
  name: "bytecode-records",
  title: "arrays first, strings stored once",
  source:
    "by Bun's maintainers in oven-sh/WebKit, the follow-up to pull request 494, for one minified bundle of 57 " +
    "libraries. Its figures stand beside both fixtures.",
  sections: [
    {
      title: "bundle-30mb",
      fixture: "bundle-30mb",
      variants: VARIANTS,
      groups: [
        ARTIFACT,
        {
          title: "Bytecode touched",
          rows: [touched("depth-0", AT_LOAD), touched("depth-1", ["57.6 MB", "49.2 MB"]), touched("depth-all")],
        },
        {
          title: "Decoding everything",
          rows: [
            measured("Decode time", "decode.depth", "depth-all", ["882 ms", "752 ms"]),
            ...wholeRun("depth-all", ["", "322 MB"]),
          ],
        },
        BUILD,
      ],
    },
    {
      title: "libs-30",
      fixture: "libs-30",
      variants: VARIANTS,
      groups: [
        ARTIFACT,
        { title: "Bytecode touched", rows: [touched("load", AT_LOAD), touched("init")] },
        ...["load", "init"].map((scenario) => ({ title: `Scenario: ${scenario}`, rows: wholeRun(scenario) })),
        BUILD,
      ],
    },
    {
      title: "hello",
      fixture: "hello",
      variants: VARIANTS,
      groups: [{ title: "The empty program", rows: [measured("Executable", "size.total"), ...wholeRun("startup")] }],
    },
  ],
  notes: [
    "1.4.1 copying is the same executable and build as 1.4.1, run with no-borrowed-bytecode.",
    "Our source is what the executable embeds. The default build prints a minified input again, a third longer.",
    "The published peak RSS is with borrowed bytecode; without it (useBorrowedBytecodeFromCache=0) it is 379 MB. " +
      "1.4.0 lacks that switch.",
    'The published pages are called "touched", at module load and with the 60,000 top-level functions decoded ' +
      "(depth-0 and depth-1 here). How they were counted is not known here; the same maintainers' table of " +
      "bytecode order used mincore on a cold mapping, which also counts any read-ahead.",
    "These releases have no way to decode everything, or just the top-level functions, of real libraries without " +
      "running them. So libs-30 has no such figures.",
    "Decode time is that of the nested functions, by the fixture's own clock, without the top level.",
    "The published build time is the encoder's alone. Ours is the whole build, bundling and compiling included; " +
      "one kept build gives it, with no verdict, unless it was repeated in rounds.",
  ],
};
