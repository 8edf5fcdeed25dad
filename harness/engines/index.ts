import { bunEngine } from "./bun/index.js";
import { denoEngine } from "./deno/index.js";
import type { Engine } from "./engine.js";
import { nodeEngine } from "./node/index.js";

export const ENGINES: readonly Engine[] = [bunEngine, nodeEngine, denoEngine];
