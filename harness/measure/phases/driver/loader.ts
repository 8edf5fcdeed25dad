import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import vm from "node:vm";
import { type Group, groupsInOrder } from "./order.js";
import type { DriverJob, ModuleTimes } from "./protocol.js";
import { checkIsEsModule, resolveModule } from "./resolve.js";
import { type VmModule, wrapBuiltIn } from "./vm-module.js";

interface Loaded {
  module: VmModule;
  /** Absent for a built-in. */
  times?: ModuleTimes;
  /** In the order of the module's requests. */
  imports: [specifier: string, Loaded][];
  /** Set once it is linked. */
  evaluated?: Promise<unknown>;
}

// Taken now, in case the program replaces the clock.
const now = performance.now.bind(performance);
const secondsSince = (start: number) => (now() - start) / 1000;
const importsOf = ({ imports }: Loaded) => imports.map(([, loaded]) => loaded);

/** Loads a graph through `node:vm`, dependencies first, so that each timed call covers one module or one cycle. */
export class TimedLoader {
  readonly compiled: ModuleTimes[] = [];
  private readonly byUrl = new Map<string, Loaded>();
  private queue: Promise<unknown> = Promise.resolve();

  /** `refuse` ends the process: the program could catch an error, and go on with part of its graph. */
  constructor(
    private readonly job: DriverJob,
    private readonly refuse: (error: unknown) => never,
  ) {}

  async import(specifier: string, parent: string): Promise<VmModule> {
    // One at a time, and after the program's pending callbacks, so that no timed call holds other work.
    const linked = this.queue.then(() => setImmediate()).then(() => this.prepare(resolveModule(specifier, parent)));
    this.queue = linked.catch(this.refuse);
    const { module, evaluated } = await linked;
    await evaluated;
    return module;
  }

  private async prepare(url: string): Promise<Loaded> {
    const root = await this.compileGraph(url);
    if (root.evaluated) return root;
    const groups = groupsInOrder(root, (loaded) => importsOf(loaded).filter(({ evaluated }) => !evaluated));
    for (const group of groups) await this.link(group);
    let previous: Promise<unknown> = Promise.resolve();
    for (const { head, members, isInsideCycle } of groups) {
      const needed = members.flatMap(importsOf).map(({ evaluated }) => evaluated);
      previous = Promise.all([previous, ...needed]).then(() => (isInsideCycle ? undefined : this.evaluate(head)));
      for (const member of members) member.evaluated = previous;
    }
    return root;
  }

  private async compileGraph(rootUrl: string): Promise<Loaded> {
    const fresh: Loaded[] = [];
    const obtain = async (url: string): Promise<Loaded> => {
      const known = this.byUrl.get(url);
      if (known) return known;
      const loaded: Loaded = url.startsWith("node:")
        ? { module: await wrapBuiltIn(url), imports: [], evaluated: Promise.resolve() }
        : this.compile(url);
      this.byUrl.set(url, loaded);
      if (loaded.times) fresh.push(loaded);
      return loaded;
    };
    const root = await obtain(rootUrl);
    for (const { module, imports } of fresh) {
      for (const specifier of module.moduleRequests?.map((each) => each.specifier) ?? module.dependencySpecifiers) {
        imports.push([specifier, await obtain(resolveModule(specifier, module.identifier))]);
      }
    }
    return root;
  }

  private compile(url: string): Loaded {
    const { isSurvey, cacheFolder, entry } = this.job;
    const filename = fileURLToPath(url);
    const source = readFileSync(filename, "utf8").replace(/^\uFEFF/, "");
    if (isSurvey) checkIsEsModule(filename, source);
    // V8 checks only the length of a cache's source, so the text is part of the key.
    const cacheFile = cacheFolder && join(cacheFolder, createHash("sha256").update(url).update(source).digest("hex"));
    const resolve = (specifier: string) => resolveModule(specifier, url);
    const options: vm.SourceTextModuleOptions = {
      identifier: url,
      // The constructor throws if it rejects this.
      cachedData: cacheFile && !isSurvey ? readFileSync(cacheFile) : undefined,
      initializeImportMeta: (meta) =>
        Object.assign(meta, { url, filename, dirname: dirname(filename), main: url === entry, resolve }),
      importModuleDynamically: (specifier) => this.import(specifier, url),
    };
    const start = now();
    const module: VmModule = new vm.SourceTextModule(source, options);
    const times = { url, compile: secondsSince(start), link: null, evaluate: null };
    this.compiled.push(times);
    if (cacheFile && isSurvey) {
      if (!module.createCachedData) throw new Error("this engine has no createCachedData for modules");
      writeFileSync(cacheFile, module.createCachedData());
    }
    return { module, times, imports: [] };
  }

  private async link({ head, members }: Group<Loaded>): Promise<void> {
    const tables = new Map(members.map(({ module, imports }) => [module, new Map(imports)]));
    const requests = members.map((member) => [member.module, importsOf(member).map(({ module }) => module)] as const);
    const start = now();
    if (head.module.linkRequests && head.module.instantiate) {
      for (const [module, imported] of requests) module.linkRequests?.(imported);
      head.module.instantiate();
    } else {
      await head.module.link((specifier, importer) => {
        const imported = tables.get(importer)?.get(specifier);
        if (!imported) throw new Error(`the engine did not list the import ${specifier}`);
        return imported.module;
      });
    }
    if (head.times) head.times.link = secondsSince(start);
  }

  /** The clock stops at a top-level `await`, beyond which lie waiting and the loading of other modules. */
  private evaluate({ module, times }: Loaded): Promise<void> {
    const start = now();
    const finished = module.evaluate();
    if (times) times.evaluate = secondsSince(start);
    return finished;
  }
}
