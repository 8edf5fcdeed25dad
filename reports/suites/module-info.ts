import { measured, NEW, OLD, ofModuleRecords, type Published, type Section, type SuiteTable } from "./suite-table.js";

const PLAIN = [OLD, { label: "bun@1.4.0-canary.20260827.1", heading: "canary" }, NEW];
const MINIFIED = PLAIN.map(({ label, heading }) => ({ label: `${label}:minify`, heading: `${heading} min` }));

type Sizes = "chunks" | "info" | "bodies" | "table" | "perName" | "js" | "bytecode" | "executable";
type Runs = "startTime" | "startInstructions" | "allTime" | "allInstructions";
type PublishedFigures = Partial<Record<Sizes | Runs | "oldForm" | "newForm", Published>>;

const reencoded = (title: string, form: string, published?: Published) =>
  ofModuleRecords(title, "bytes", ({ whatIf }) => whatIf.find((one) => one.form === form)?.bytes, published);

function section(fixture: string, build: "plain" | "minified", published: PublishedFigures): Section {
  const artifact = [
    measured("Chunks", "count.chunks", undefined, published.chunks),
    measured("Module info", "size.module-info", undefined, published.info),
    ofModuleRecords("Its bodies", "bytes", ({ bodyBytes }) => bodyBytes, published.bodies),
    ofModuleRecords("Its name tables", "bytes", ({ tableBytes }) => tableBytes, published.table),
    ofModuleRecords("Bytes per name", "count", ({ bytesPerName }) => bytesPerName, published.perName),
    measured("JS", "size.source", undefined, published.js),
    measured("Bytecode", "size.bytecode", undefined, published.bytecode),
    measured("Executable", "size.total", undefined, published.executable),
  ];
  const forms = [
    reencoded("Old form", "self-contained", published.oldForm),
    reencoded("New form", "tagged, shared table", published.newForm),
  ];
  const runs = [
    measured("startup time", "wall.warm", "startup", published.startTime),
    measured("startup instructions", "instructions", "startup", published.startInstructions),
    measured("all-routes time", "wall.warm", "all-routes", published.allTime),
    measured("all-routes instructions", "instructions", "all-routes", published.allInstructions),
  ];
  return {
    title: `${fixture}, ${build}`,
    fixture,
    variants: build === "plain" ? PLAIN : MINIFIED,
    exactBytes: true,
    groups: [
      { title: "Artifact", rows: artifact },
      { title: "Format alone, re-encoded", rows: forms },
      { title: "Warm runs", rows: runs },
    ],
  };
}

export const moduleInfo: SuiteTable = {
  name: "module-info",
  title: "fixed-width tags and one string table",
  source: "by Bun's maintainers in oven-sh/bun, the follow-up to pull request 40506.",
  sections: [
    section("routes-40", "plain", {
      chunks: ["218", "150"],
      info: ["212,887 B", "19,491 B"],
      bodies: ["", "10,896 B"],
      table: ["", "8,595 B"],
      js: ["150,177 B", "86,877 B"],
      bytecode: ["205,424 B", "162,576 B"],
      oldForm: ["219,522 B", ""],
      newForm: ["", "30,393 B"],
    }),
    section("routes-40", "minified", {
      chunks: ["218", "150"],
      info: ["217,303 B", "20,908 B"],
      js: ["131,654 B", "71,658 B"],
      bytecode: ["202,192 B", "160,128 B"],
    }),
    section("routes-100", "plain", {
      chunks: ["515", "358"],
      info: ["1,603,741 B", "129,266 B"],
      bodies: ["", "101,627 B"],
      table: ["", "27,639 B"],
      perName: ["about 91", ""],
      js: ["1,032,270 B", "576,121 B"],
      bytecode: ["1,252,992 B", "1,111,664 B"],
    }),
    section("routes-100", "minified", {
      chunks: ["515", "358"],
      info: ["1,662,600 B", "154,078 B"],
      perName: ["", "8.7"],
      js: ["919,031 B", "483,028 B"],
      bytecode: ["1,242,784 B", "1,103,488 B"],
      executable: ["83.5 MB", "82.8 MB"],
      startTime: ["6.3 ms", "7.0 ms"],
      startInstructions: ["10.62 M", "10.71 M"],
      allTime: ["71.1 ms", "65.8 ms"],
      allInstructions: ["261.1 M", "236.6 M"],
    }),
  ],
  notes: [
    "The canary has the published format. On 1.4.1 the text of names lies in the bytecode string table, so it " +
      "counts as bytecode, and not in module info, its name table or bytes per name.",
    "Format alone: each column's own records, re-encoded on identical chunks in the old form (self-contained) and " +
      "the new (tagged, with a shared table), name text included. No engine built these. The published pair for " +
      "identical chunks stands beside the fixture that it is nearest to in size.",
    "Re-encoding leaves out strings that no request, import or export uses, so it can be smaller than the file's own.",
    "The published chunk counts fall because pull request 40506 folds chunks, which also shrinks the other sizes. " +
      "The published executable size, times and instructions are on identical chunks; its start-up times differ " +
      "by noise. Its 8.7 bytes per name match its minified build; the plain one works out at 7.3.",
    "Every change is against the run's one reference, so that of a minified build includes the effect of minifying.",
  ],
};
