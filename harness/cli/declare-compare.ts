import type { Command } from "commander";

export function declareCompare(_program: Command): void {}
