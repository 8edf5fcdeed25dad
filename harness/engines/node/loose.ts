import { join } from "node:path";
import { Unmeasurable } from "../../native/launch.js";
import type { BuildSpec, Program, Recipe } from "../engine.js";
import { looseFiles, placeSources, writeDescription } from "../loose-files.js";
import type { ObtainedNode } from "./obtain.js";
import { copyRuntime } from "./runtime.js";

/** Node runs the sources as they are. */
export function looseRecipe(node: ObtainedNode, program: Program, { options, flags }: BuildSpec): Recipe {
  const key = { options: [...options.keys()].sort(), flags };
  return {
    key,
    usesCache: false,
    build: ({ outputFolder }) => writeDescription(outputFolder, { node: node.identity, sources: program.hash, key }),
    async open(folder) {
      const { executable, libraries, environment } = await copyRuntime(node, join(folder, "runtime"));
      const root = await placeSources(program, folder);
      return {
        ...(await looseFiles({ runtime: [executable, ...libraries], program, root })),
        command: { executable, args: [...flags, join(root, program.entry)], environment },
        proveCache: async () => ({ hits: 0, decodeTimer: new Unmeasurable("the variant has no code cache") }),
      };
    },
  };
}
