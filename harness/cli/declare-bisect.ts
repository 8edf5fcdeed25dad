import type { Command } from "commander";

export function declareBisect(_program: Command): void {}
