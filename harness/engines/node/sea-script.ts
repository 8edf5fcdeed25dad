// A single executable runs one CommonJS script. Its `require` knows only built-in modules, and under a code cache or a
// snapshot its `import()` knows none. So whatever the bundler left to the runtime is handed to Node's ordinary loaders.

import { isBuiltin } from "node:module";
import { join } from "node:path";
import type { AnyNode, Comment, ImportDeclaration } from "acorn";
import { messageOf, RunFailure } from "../../model/errors.js";
import type { Program } from "../../model/program.js";
import { packageOf } from "../external.js";

export const LOADERS = "__coldbenchLoaders";

/** Compiled only when it is first called, as a module at the place of the source file that asks. */
const MODULE_TEXT = `
const { pathToFileURL } = require("node:url");
const resolve = (name) => {
  if (/^(\\.{0,2}\\/|\\w+:)/.test(name)) return new URL(name, exports.meta.url).href;
  return require("node:module").isBuiltin(name) ? "node:" + name : pathToFileURL(require.resolve(name)).href;
};
exports.meta = { url: pathToFileURL(__filename).href, filename: __filename, dirname: __dirname, resolve };
exports.require = require;
exports.import = (name, options) => import(name, options);
exports.Function = function (...parts) { return new Function(...parts); };`;

export const LOADERS_TEXT = `
function ${LOADERS}(file) {
  if (${LOADERS}[file]) return ${LOADERS}[file];
  const Module = require("node:module"), made = new Module(file);
  made.filename = file;
  made.paths = Module._nodeModulePaths(require("node:path").dirname(file));
  made._compile(${JSON.stringify(MODULE_TEXT)}, file);
  return (${LOADERS}[file] = made.exports);
}
`;

const DYNAMIC_IMPORT = /\bimport\s*\(/;

function* nodesOf(root: AnyNode): Generator<AnyNode> {
  const waiting: unknown[] = [root];
  while (waiting.length > 0) {
    const next = waiting.pop();
    if (typeof next !== "object" || next === null) continue;
    if ("type" in next && "start" in next) yield next as AnyNode;
    for (const child of Object.values(next)) waiting.push(child);
  }
}

/** `value` is an expression for the module. A built-in one comes from `require`, so that nothing waits for it. */
function bindings({ specifiers }: ImportDeclaration, value: string, isRequired: boolean): string {
  if (specifiers.length === 0) return `${value};`;
  const declarations = specifiers.map((one) => {
    const imported = one.type === "ImportSpecifier" ? one.imported : undefined;
    const name = imported?.type === "Identifier" ? imported.name : (imported?.value ?? "default");
    if (one.type === "ImportNamespaceSpecifier") {
      return `${one.local.name} = ${isRequired ? `{ ...${value}, default: ${value} }` : value}`;
    }
    return `${one.local.name} = ${value}${isRequired && name === "default" ? "" : `[${JSON.stringify(name)}]`}`;
  });
  return `var ${declarations.join(", ")};`;
}

interface Bundle {
  text: string;
  format: "cjs" | "esm";
  external: readonly string[];
}

async function parseBundle(text: string): Promise<{ tree: AnyNode; comments: Comment[] }> {
  const { parse } = await import("acorn");
  const comments: Comment[] = [];
  try {
    const lenient = {
      allowImportExportEverywhere: true,
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
    };
    return { tree: parse(text, { ecmaVersion: "latest", ...lenient, onComment: comments }), comments };
  } catch (error) {
    throw new RunFailure(
      "build-failed",
      `The bundle cannot become a single executable's script: ${messageOf(error)}. Measure it without the option sea.`,
    );
  }
}

/** A CommonJS bundle that leaves nothing to the runtime stays as it is. `wrap` encloses an ES module's code. */
export async function seaScript(
  { text, format, external }: Bundle,
  program: Program,
  wrap: (code: string) => string,
): Promise<string> {
  if (format === "cjs" && external.length === 0 && !/\bimport\s*[(.]/.test(text)) return text;
  const { tree, comments } = await parseBundle(text);
  // The bundler heads each file's code with a comment that names the file.
  const files = new Set(program.files);
  const headings = comments.filter(({ type, value }) => type === "Line" && files.has(value.trim()));
  const loadersAt = ({ start }: AnyNode) => {
    const file = headings.findLast((heading) => heading.start < start)?.value.trim() ?? program.entry;
    return `${LOADERS}(${JSON.stringify(join(program.root, file))})`;
  };
  const edits: { start: number; end: number; text: string }[] = [];
  const imports: { start: number; text: string }[] = [];
  const replace = ({ start, end }: { start: number; end: number }, by: string) => edits.push({ start, end, text: by });
  for (const node of nodesOf(tree)) {
    if (node.type === "ImportExpression") {
      replace({ start: node.start, end: node.start + "import".length }, `${loadersAt(node)}.import`);
    } else if (node.type === "MetaProperty" && node.meta.name === "import") {
      replace(node, `${loadersAt(node)}.meta`);
    } else if (node.type === "ImportDeclaration") {
      const isRequired = isBuiltin(String(node.source.value));
      const value = isRequired
        ? `require(${node.source.raw})`
        : `(await ${loadersAt(node)}.import(${node.source.raw}))`;
      imports.push({ start: node.start, text: bindings(node, value, isRequired) });
      replace(node, "");
    } else if (node.type === "ExportAllDeclaration" || (node.type === "ExportNamedDeclaration" && !node.declaration)) {
      if (node.source)
        imports.push({ start: node.start, text: `await ${loadersAt(node)}.import(${node.source.raw});` });
      replace(node, "");
    } else if (node.type === "CallExpression" || node.type === "NewExpression") {
      const callee = text.slice(node.callee.start, Math.min(node.callee.end, node.callee.start + 32));
      const texts = node.arguments.map((one) => (one.type === "Literal" ? String(one.value) : ""));
      const requires = /^(?:__)?(require(?:\.resolve)?)$/.exec(callee)?.[1];
      if (requires && external.includes(packageOf(texts[0] ?? "") ?? "")) {
        replace(node.callee, `${loadersAt(node)}.${requires}`);
      } else if (callee === "Function" && texts.some((one) => DYNAMIC_IMPORT.test(one))) {
        // Tools hide an import() from compilers in this way.
        replace(node.callee, `(${loadersAt(node)}.Function)`);
      }
    }
  }
  if (format === "cjs" && edits.length === 0) return text;
  const inOrder = (a: { start: number }, b: { start: number }) => a.start - b.start;
  const pieces = edits
    .sort(inOrder)
    .map((edit, index) => text.slice(edits[index - 1]?.end ?? 0, edit.start) + edit.text);
  const code = (pieces.join("") + text.slice(edits.at(-1)?.end ?? 0)).replace(/^#!.*/, "");
  if (format === "cjs") return code + LOADERS_TEXT;
  const hoisted = imports.sort(inOrder).map((one) => one.text);
  return wrap(`(async function () {\n${hoisted.join("\n")}\n${code}\n})();`) + LOADERS_TEXT;
}
