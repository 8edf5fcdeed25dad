import { bunEngine } from "./bun/index.js";
import type { Engine } from "./engine.js";

export const ENGINES: readonly Engine[] = [bunEngine];
