import { existsSync, readFileSync, realpathSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, extname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";

function locate(specifier: string, parent: string): URL {
  if (/^(\.{0,2}\/|file:)/.test(specifier)) return new URL(specifier, parent);
  if ("Deno" in globalThis) throw new Error(`Deno cannot resolve ${specifier} on behalf of another module`);
  return new URL(import.meta.resolve(specifier, parent));
}

/** One name for each module, however an import spells it: `node:NAME`, or the URL of its real path. */
export function resolveModule(specifier: string, parent: string): string {
  if (isBuiltin(specifier)) return specifier.replace(/^(node:)?/, "node:");
  const url = locate(specifier, parent);
  return pathToFileURL(realpathSync(fileURLToPath(url))).href + url.search + url.hash;
}

function declaresModules(folder: string): boolean {
  const manifest = join(folder, "package.json");
  if (existsSync(manifest)) return JSON.parse(readFileSync(manifest, "utf8").trim()).type === "module";
  return dirname(folder) !== folder && declaresModules(dirname(folder));
}

function parsesAsCommonJs(source: string): boolean {
  try {
    vm.compileFunction(source.replace(/^#!/, "//"));
    return true;
  } catch {
    return false;
  }
}

export function checkIsEsModule(path: string, source: string): void {
  const extension = extname(path);
  if (extension === ".mjs") return;
  if (extension === ".js" && (declaresModules(dirname(path)) || !parsesAsCommonJs(source))) return;
  const kind = /^\.c?js$/.test(extension)
    ? "CommonJS"
    : /^\.[cm]?tsx?$/.test(extension)
      ? "TypeScript"
      : "another format";
  throw new Error(`${basename(path)} is ${kind}, and only JavaScript ES modules can be timed`);
}
