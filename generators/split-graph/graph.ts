import { Identifiers } from "../identifiers.js";
import { Random } from "../random.js";

export interface GraphParameters {
  seed: number;
  routes: number;
  sharedModules: number;
  /** Distinct shared modules that each route imports from. */
  importsPerRoute: number;
  exportsPerModule: number;
}

export interface Export {
  kind: "function" | "object" | "class";
  name: string;
  /** What it adds to the checksum. */
  constant: number;
}

export interface Import {
  file: string;
  names: readonly Export[];
}

export interface SharedModule {
  file: string;
  imports: readonly Import[];
  /** The private value that is computed from the imports, and that every export uses. */
  baseName: string;
  exports: readonly Export[];
}

export interface Route {
  file: string;
  imports: readonly Import[];
}

export interface Graph {
  shared: readonly SharedModule[];
  routes: readonly Route[];
}

const MOST_NAMES_PER_IMPORT = 5;
const EXPORT_KINDS = ["function", "function", "function", "function", "object", "class"] as const;

/** Decides which modules exist and who imports what. */
export function planGraph(parameters: GraphParameters): Graph {
  checkParameters(parameters);
  const random = new Random(parameters.seed);
  const identifiers = new Identifiers(random);

  const newExport = (): Export => {
    const kind = random.pick(EXPORT_KINDS);
    const name =
      kind === "function"
        ? identifiers.forFunction()
        : kind === "class"
          ? identifiers.forClass()
          : identifiers.forValue();
    return { kind, name, constant: random.integer(1, 99_999) };
  };

  // A module hands out its exports in turn, so that few are left for a bundler to drop.
  const namesTaken = new Map<SharedModule, number>();
  const importFrom = (module: SharedModule): Import => {
    const count = random.integer(1, Math.min(MOST_NAMES_PER_IMPORT, module.exports.length));
    const taken = namesTaken.get(module) ?? 0;
    namesTaken.set(module, taken + count);
    const start = taken % module.exports.length;
    return { file: module.file, names: [...module.exports, ...module.exports].slice(start, start + count) };
  };

  const shared: SharedModule[] = [];
  while (shared.length < parameters.sharedModules) {
    shared.push({
      file: `${identifiers.forFile()}.mjs`,
      // Any earlier module: there is no cycle, and chains grow only with the logarithm of the count.
      imports: shared.length === 0 ? [] : [importFrom(random.pick(shared))],
      baseName: identifiers.forValue(),
      exports: Array.from({ length: parameters.exportsPerModule }, newExport),
    });
  }

  const deal = dealer(shared, random);
  const routes = Array.from({ length: parameters.routes }, () => ({
    file: `${identifiers.forFile()}.mjs`,
    imports: deal(parameters.importsPerRoute).map(importFrom),
  }));
  return { shared, routes };
}

/** Deals hands of distinct items from a shuffled deck, so that every item is dealt before any comes again. */
function dealer<Item>(items: readonly Item[], random: Random): (size: number) => Item[] {
  let deck: Item[] = [];
  return (size) => {
    const hand = new Set<Item>();
    while (hand.size < size) {
      if (deck.length === 0) deck = random.shuffled(items);
      hand.add(deck.pop() as Item);
    }
    return [...hand];
  };
}

function checkParameters({ routes, sharedModules, importsPerRoute, exportsPerModule }: GraphParameters): void {
  if (![routes, sharedModules, importsPerRoute, exportsPerModule].every((n) => Number.isInteger(n) && n >= 1)) {
    throw new RangeError("Each count of a split graph must be a whole number, at least 1.");
  }
  if (importsPerRoute > sharedModules) {
    throw new RangeError(`A route cannot import ${importsPerRoute} of only ${sharedModules} shared modules.`);
  }
}
