/** The headings that flags stand under in `--help` and in docs/reference/commands.md, in their order. */
export const FLAG_GROUPS = {
  program: "Which program:",
  scenario: "How to run it:",
  variant: "How to build it:",
  profile: "What to show:",
  search: "What to search:",
  metrics: "What to measure:",
  gate: "When to fail (a gate is a run that exits with 1 if it breaks a limit):",
  baseline: "What to keep:",
  rounds: "How long to measure (a round runs everything once):",
  output: "Output and files:",
} as const;

const HEADINGS: readonly string[] = Object.values(FLAG_GROUPS);

/** Commander's own headings come last. */
export const placeOf = (heading: string): number =>
  HEADINGS.includes(heading) ? HEADINGS.indexOf(heading) : HEADINGS.length;
