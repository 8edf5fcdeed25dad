import type { Block, TableCell } from "../../reports/blocks.js";
import { openHost } from "../host/index.js";
import { type DoctorFinding, examineHost } from "../measure/doctor.js";
import { defaultWorkDir, withWorkFolder } from "../store/work-folder.js";
import { type FormatFlag, print } from "./output.js";
import { withProgress } from "./progress.js";

function blocksOf(findings: readonly DoctorFinding[]): Block[] {
  // Each cause is told once, however many metrics it takes away.
  const causeOf = (one: DoctorFinding) => (one.available ? [] : [`${one.reason}. ${one.remedy}`]);
  const causes = [...new Set(findings.flatMap(causeOf))];
  const rows = findings.map((one): TableCell[] => [
    { text: one.metrics.join(", ") },
    one.available
      ? { text: `yes, by ${one.method}`, tone: "good" }
      : { text: `no [${causeOf(one).map((cause) => causes.indexOf(cause) + 1)}]`, tone: "bad" },
  ]);
  const columns = ["Metrics", "Available"].map((title) => ({ title, align: "left" as const }));
  const notes = causes.map((cause, index) => `[${index + 1}] Unavailable because ${cause}`);
  const answer =
    causes.length === 0
      ? "This machine can measure every metric."
      : "A run measures the metrics marked yes, and reports the rest as unavailable.";
  notes.push(`${answer} \`bench list\` says what each means.`);
  return [{ kind: "table", title: "What this machine can measure", columns, groups: [{ rows }], notes }];
}

export async function doctor(flags: FormatFlag & { workDir?: string }): Promise<void> {
  const examine = (workFolder: string) =>
    withProgress(async (events) => {
      const host = await openHost({ workFolder, pageMethod: null, events });
      events.step("Checking what this machine can measure");
      return examineHost(host).finally(host.close);
    });
  const findings = await withWorkFolder(flags.workDir ?? defaultWorkDir(), examine);
  print(flags, { format: 1, findings }, blocksOf(findings));
}
