import vm from "node:vm";

/** Node's types for release 20 lack what later releases added. */
export interface VmModule extends vm.Module {
  moduleRequests?: readonly { specifier: string }[];
  linkRequests?(modules: readonly VmModule[]): void;
  instantiate?(): void;
  createCachedData?(): Buffer;
}

export function rejectsJunk(source: string, identifier: string): boolean {
  try {
    new vm.SourceTextModule(source, { identifier, cachedData: Buffer.alloc(256, "junk") });
    return false;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_VM_MODULE_CACHED_DATA_REJECTED") return true;
    throw error;
  }
}

export async function wrapBuiltIn(specifier: string): Promise<VmModule> {
  const exports: Record<string, unknown> = await import(specifier);
  const names = Object.keys(exports);
  const module = new vm.SyntheticModule(names, () => {
    for (const name of names) module.setExport(name, exports[name]);
  });
  if (module.status === "unlinked") await module.link(() => module);
  await module.evaluate();
  return module;
}
