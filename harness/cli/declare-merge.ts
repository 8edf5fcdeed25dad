import type { Command } from "commander";

export function declareMerge(_program: Command): void {}
