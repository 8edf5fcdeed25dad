import type { Export, Graph, Import, Route, SharedModule } from "./graph.js";

export const ENTRY = "entry.mjs";

/** The text of each module, by its path. */
export function graphSources({ shared, routes }: Graph): Map<string, string> {
  return new Map([
    [ENTRY, entrySource(routes)],
    ...shared.map((module) => [`shared/${module.file}`, sharedSource(module)] as const),
    ...routes.map((route) => [`routes/${route.file}`, routeSource(route)] as const),
  ]);
}

const text = (lines: readonly string[]): string => `${lines.join("\n")}\n`;

function importLines(imports: readonly Import[], folder: string): string[] {
  return imports.map(
    ({ file, names }) => `import { ${names.map(({ name }) => name).join(", ")} } from "${folder}/${file}";`,
  );
}

/** Each step is one-to-one on 32 bits, so no later step can wipe out what an earlier one added. */
function checksumSteps(imports: readonly Import[]): string[] {
  return imports.flatMap(({ names }) => names).map((used) => `sum = ${use(used)};`);
}

function use({ kind, name }: Export): string {
  if (kind === "function") return `${name}(sum)`;
  if (kind === "class") return `new ${name}(sum).total()`;
  return `(sum + ${name}.weight) | 0`;
}

/** No export is a plain constant: a minifier would copy it into its importers and drop the import. */
function declaration({ kind, name, constant }: Export, baseName: string): string {
  if (kind === "object") return `export const ${name} = { weight: (${baseName} + ${constant}) | 0 };`;
  if (kind === "function") {
    return `export function ${name}(sum) {
  return (Math.imul(sum, 31) + ${baseName} + ${constant}) | 0;
}`;
  }
  return `export class ${name} {
  constructor(sum) {
    this.sum = sum;
  }
  total() {
    return (Math.imul(this.sum, 33) + ${baseName} + ${constant}) | 0;
  }
}`;
}

function sharedSource({ imports, baseName, exports }: SharedModule): string {
  return text([
    ...importLines(imports, "."),
    "let sum = 1;",
    ...checksumSteps(imports),
    `const ${baseName} = sum;`,
    ...exports.map((exported) => declaration(exported, baseName)),
  ]);
}

function routeSource({ imports }: Route): string {
  return text([
    ...importLines(imports, "../shared"),
    "export function visit(sum) {",
    ...checksumSteps(imports).map((step) => `  ${step}`),
    "  return sum;",
    "}",
  ]);
}

/** Has no top-level await, so that it also builds as CommonJS. */
function entrySource(routes: readonly Route[]): string {
  const rows = routes.map(({ file }) => `  ["/${file.replace(".mjs", "")}", () => import("./routes/${file}")],`);
  return `const routes = [
${rows.join("\n")}
];

async function main(scenario) {
  let sum = 0;
  for (const [path, load] of routes) {
    sum = (Math.imul(sum, 31) + path.length) | 0;
    if (scenario === "all-routes") sum = (await load()).visit(sum);
  }
  console.log(scenario + " " + (sum >>> 0).toString(16).padStart(8, "0"));
}

const scenario = process.argv[2] ?? "startup";
if (scenario === "startup" || scenario === "all-routes") {
  main(scenario);
} else {
  console.error("The scenarios are startup and all-routes.");
  process.exitCode = 2;
}
`;
}
