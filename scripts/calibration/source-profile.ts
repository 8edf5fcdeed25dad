import { type AnyNode, parse } from "acorn";

/** What a program's text is made of, as far as it decides the size and layout of bytecode. */
export interface SourceProfile {
  bytes: number;
  nodes: number;
  /** Of each function, without the functions inside it; ascending. */
  ownBytes: number[];
  /** Index 0 counts the functions at the top level. */
  functionsByDepth: number[];
  statements: Map<string, number>;
  expressions: Map<string, number>;
  variables: Map<string, number>;
  properties: Map<string, number>;
  strings: Map<string, number>;
}

const isNode = (value: unknown): value is AnyNode => typeof value === "object" && value !== null && "type" in value;
const tally = (counts: Map<string, number>, key: string) => counts.set(key, (counts.get(key) ?? 0) + 1);

export function profileSource(source: string, moduleFormat: "esm" | "cjs"): SourceProfile {
  const profile: SourceProfile = {
    bytes: source.length,
    nodes: 0,
    ownBytes: [],
    functionsByDepth: [],
    statements: new Map(),
    expressions: new Map(),
    variables: new Map(),
    properties: new Map(),
    strings: new Map(),
  };

  /** Returns the bytes that functions take within the node. */
  function visit(node: AnyNode, depth: number, isPropertyName: boolean): number {
    profile.nodes++;
    if (node.type === "Identifier") tally(isPropertyName ? profile.properties : profile.variables, node.name);
    else if (node.type === "Literal" && typeof node.value === "string") tally(profile.strings, node.value);
    else if (/(Statement|Declaration)$/.test(node.type)) tally(profile.statements, node.type);
    else if (node.type.endsWith("Expression")) tally(profile.expressions, node.type);

    const isFunction = node.type.includes("Function");
    const hasName = "computed" in node && !node.computed;
    let nested = 0;
    for (const [field, value] of Object.entries(node)) {
      for (const child of Array.isArray(value) ? value : [value]) {
        if (!isNode(child)) continue;
        nested += visit(child, depth + Number(isFunction), hasName && (field === "property" || field === "key"));
      }
    }
    if (!isFunction) return nested;
    profile.ownBytes.push(node.end - node.start - nested);
    profile.functionsByDepth[depth] = (profile.functionsByDepth[depth] ?? 0) + 1;
    return node.end - node.start;
  }

  visit(parse(source, { ecmaVersion: "latest", sourceType: moduleFormat === "esm" ? "module" : "script" }), 0, false);
  profile.ownBytes.sort((one, other) => one - other);
  return profile;
}
