import { weighted } from "./dice.js";
import type { Output, Word } from "./output.js";

/**
 * The shapes of minified code, weighted to give the mix of libs-12. `#` and a letter is a hole. A capital is another
 * rule. The rest: `v` a variable, `l` a local one, `d` a new local, `p` a property, `s` a
 * recurring string, `n` a number. A rule's first shape is the one that ends it when the function is full.
 *
 * No condition is constant, no statement is without effect and none follows a jump: a bundler finds nothing to drop.
 */
// biome-ignore format: a table
const RULES: Record<string, readonly (readonly [number, string])[]> = {
  // Statement of a function's body
  S: [[4, "#X;"], [8, "#X,#X;"], [8, "let #d=#E;"], [14, "let #d=#E,#d=#E;"], [6, "var #d=#E,#d=#E,#d=#E;"],
    [5, "if(#C)return #E;"], [5, "if(#C){#B}"], [3, "if(#C){#B}else{#B}"], [2, "if(#C)throw Error(#T);"],
    [2, "for(let _=0;_<#R.length;_++){#B}"], [1, "for(let _ of #R){if(#C)continue;#B}"], [1, "while(#C){#B}"],
    [1, "switch(#R){case #n:#X;break;case #Q:case #Q:return #E;case #n:#X;break;default:#X}"]],
  // Statement of a module: mostly tables, exports and messages
  M: [[2, "#X;"], [3, "#X,#X,#X,#X;"], [4, "#S"], [4, "#l.#p={#O,#O,#O,#O,#O};"], [5, "#l.#p=[#L,#L,#L];"],
    [2, "#v(#n,#Q,#T,#T),#v(#n,#Q,#T,#T);"], [1, "try{#B}catch(_){#X}"]],
  // Run of data
  L: [[2, "#D,#D,#D,#D"], [1, "#Q,#Q,#Q,#Q,#Q,#Q"]],
  // Inside of a block
  B: [[2, "#X"], [2, "let $=#E;#X,#v($)"], [2, "if(#C)return #E;#X"], [3, "return #X,#E"], [1, "#X;if(#C){#B}"]],
  // Expression with an effect
  X: [[8, "#K"], [4, "#l=#E"], [6, "#R.#p=#E"], [4, "#X,#X"], [3, "#C&&#K"], [1, "#C?#K:#K"], [1, "#l++"]],
  // Call
  K: [[4, "#v(#v)"], [2, "#v()"], [5, "#v(#E)"], [4, "#v(#A,#E)"], [2, "#v(#A,#A,#A)"], [5, "#R.#p(#E)"],
    [2, "#R.#p()"], [2, "#R.#p(#A,#A)"]],
  // Reference
  R: [[22, "#v"], [4, "this"], [6, "#v.#p"], [1, "#R.#p"], [1, "#v[#v]"]],
  // Condition
  C: [[3, "#v"], [3, "#R.#p"], [5, "#K"], [2, "!#R"], [1, "!#K"], [3, "#R.#p===#n"], [2, "#R===#Q"], [1, "#R!==void 0"],
    [1, "#R<#v"], [1, "typeof #v==\"string\""], [4, "#C&&#C"], [2, "(#C||#C)"]],
  // Argument
  A: [[24, "#v"], [6, "#R.#p"], [4, "#Q"], [4, "#n"], [1, "!0"], [1, "!1"], [1, "void 0"], [2, "#K"]],
  // Any expression
  E: [[34, "#A"], [20, "#K"], [7, "#R.#p"], [4, "#C"], [3, "#R+#A"], [1, "#R&#n"], [1, "#R-#n"], [1, "#C?#A:#E"],
    [3, "{#O}"], [1, "[#A,#A]"], [1, "new #v(#A)"], [2, "#T"], [2, "#R||#K"]],
  // Properties of an object literal
  O: [[4, "#p:#A"], [2, "#p:#D"], [5, "#p:#A,#O"]],
  // Datum
  D: [[10, "#Q"], [6, "#n"], [4, "#T"], [1, "[#n,#n,#n]"], [1, "/^#p[a-z]+/"]],
  // String that recurs
  Q: [[1, "\"#s\""]],
  // Text that seldom recurs
  T: [[3, "\"#p #p\""], [3, "\"#p #p #p\""], [1, "\"#p #p: #p #p #p #p.\""]],
};

/** Text, then a hole, then the rest. */
export interface Shape {
  text: Word;
  /** The character code of the hole's letter, or 0 at the end. */
  hole: number;
  rest: Shape | undefined;
}

function parseShape(source: string, output: Output): Shape {
  const at = source.indexOf("#");
  if (at < 0) return { text: output.prepare(source), hole: 0, rest: undefined };
  const rest = at + 2 < source.length ? parseShape(source.slice(at + 2), output) : undefined;
  return { text: output.prepare(source.slice(0, at)), hole: source.charCodeAt(at + 1), rest };
}

/** Indexed by the character code of a rule's letter. */
export function prepareGrammar(output: Output): Shape[][] {
  return Array.from({ length: 128 }, (_, code) => {
    const shapes = RULES[String.fromCharCode(code)] ?? [];
    return weighted(shapes.map(([weight, source]) => [weight, parseShape(source, output)] as const));
  });
}

export const STATEMENT = "S".charCodeAt(0);
export const MODULE_STATEMENT = "M".charCodeAt(0);
export const EXPRESSION = "E".charCodeAt(0);
export const CALL = "K".charCodeAt(0);
