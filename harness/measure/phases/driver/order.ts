/** A module outside any cycle, or a whole cycle, which an engine links and evaluates in one call. */
export interface Group<Module> {
  /** The member that is reached first. */
  head: Module;
  members: Module[];
  /** It runs between two members of a cycle. Evaluating it apart would change the program's order. */
  isInsideCycle: boolean;
}

/** Tarjan's algorithm: the groups that `root` reaches, dependencies first. It has no recursion, as chains can be long. */
export function groupsInOrder<Module>(root: Module, importsOf: (module: Module) => Module[]): Group<Module>[] {
  const groups: Group<Module>[] = [];
  const seen = new Set<Module>();
  const open: Module[] = [];
  const placeInOpen = new Map<Module, number>();
  const enter = (module: Module) => {
    const place = open.push(module) - 1;
    seen.add(module);
    placeInOpen.set(module, place);
    return { module, place, lowest: place, imports: importsOf(module).values() };
  };
  const path = [enter(root)];
  for (let step = path.at(-1); step; step = path.at(-1)) {
    const next = step.imports.next();
    if (!next.done) {
      if (seen.has(next.value)) step.lowest = Math.min(step.lowest, placeInOpen.get(next.value) ?? step.lowest);
      else path.push(enter(next.value));
      continue;
    }
    path.pop();
    const parent = path.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, step.lowest);
    if (step.lowest < step.place) continue;
    const members = open.splice(step.place);
    for (const member of members) placeInOpen.delete(member);
    groups.push({ head: step.module, members, isInsideCycle: open.length > path.length });
  }
  return groups;
}
