import type { ResultComparison } from "../harness/compare/compare-results.js";
import type { Result } from "../harness/model/result.js";

/** The formats of a command whose output is not a result. */
export type OutputFormat = "table" | "markdown" | "json";

export interface OutputOptions {
  color: boolean;
  /** Adds pages by bytecode part and by package, and the tables that a suite's own stands in for. */
  breakdown?: boolean;
  /** For a summary: the arguments of the `bench` command that reads the same results again. */
  source?: readonly string[];
  /** For a summary: what the reader types to start coldbench, where that is more than `bench`. */
  launcher?: string;
  /** For a summary, which tells it on the same screen. */
  againstBaseline?: ResultComparison;
}

type Renderer = (result: Result, options: OutputOptions) => string;

// Loaded on demand, so that `bench --help` can list the names at no cost.
const RENDERERS = {
  summary: async () => (await import("./summary.js")).toSummary,
  table: async () => (await import("./tables.js")).toTable,
  markdown: async () => (await import("./tables.js")).toMarkdown,
  comment: async () => (await import("./comment/comment.js")).toComment,
  json: async () => (await import("./exports/result-json.js")).toResultJson,
  csv: async () => (await import("./exports/csv.js")).toCsv,
  hyperfine: async () => (await import("./exports/hyperfine.js")).toHyperfine,
  bencher: async () => (await import("./exports/bencher.js")).toBencher,
  "github-action-benchmark": async () => (await import("./exports/github-action-benchmark.js")).toGithubActionBenchmark,
  benchstat: async () => (await import("./exports/benchstat.js")).toBenchstat,
} satisfies Record<string, () => Promise<Renderer>>;

export type ResultFormat = keyof typeof RENDERERS;

export const RESULT_FORMATS = Object.keys(RENDERERS) as readonly ResultFormat[];

/** The text for `--format`. It ends in a newline. */
export async function renderResult(format: ResultFormat, result: Result, options: OutputOptions): Promise<string> {
  const render: Renderer = await RENDERERS[format]();
  const { withVerdicts } = await import("../harness/compare/rows.js");
  return render(withVerdicts(result), options);
}
