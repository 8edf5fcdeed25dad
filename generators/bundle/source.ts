import { Bulk, type Scope } from "./bulk.js";
import { Dice } from "./dice.js";
import { driver } from "./driver.js";
import { CALL, EXPRESSION, MODULE_STATEMENT, STATEMENT } from "./grammar.js";
import { Output } from "./output.js";
import { type BundleParameters, type Plan, planBundle } from "./plan.js";
import { localName, topLevelName, Vocabulary } from "./vocabulary.js";

const PIECE_BYTES = 1 << 20;
/** By its own bytes, a function is a bare getter, one expression, a list of statements or a module. */
const GETTER_BYTES = 24;
const EXPRESSION_BYTES = 75;
const MODULE_BYTES = 12_000;
/** About what it takes to close a statement once a function is full, and to add the last one. */
const CLOSING_BYTES = 32;
const PARAMETER_COUNTS = [1, 1, 1, 2, 2, 3];
/** Of a hundred functions in libs-12. The rest are arrows and function expressions, half each. */
const DECLARED_PERCENT = 45;

/**
 * Called without arguments, a function returns its mark, or an array of its mark and the functions directly inside it.
 * All else in it needs a first argument, which no bundler can rule out, since the function is only called from a list.
 */
class FunctionWriter {
  /** Bytes written beyond the plan, which later functions make up for. */
  #excess = 0;

  constructor(
    private readonly plan: Plan,
    private readonly output: Output,
    private readonly dice: Dice,
    private readonly bulk: Bulk,
  ) {}

  isDeclared(index: number): boolean {
    return (this.plan.ownBytes[index] as number) >= GETTER_BYTES && this.dice.below(85) < DECLARED_PERCENT;
  }

  /** Writes an expression if there is no name. Returns the bytes written. */
  write(index: number, name: string | undefined, firstLocal: number): number {
    const { output, dice, plan } = this;
    const start = output.length;
    const planned = plan.ownBytes[index] as number;
    const isLeaf = plan.firstChild[index] === plan.firstChild[index + 1];
    const mark = dice.below(1000);
    let nested = 0;
    if (isLeaf && planned < GETTER_BYTES) output.write(`()=>${mark}`);
    else {
      const end = start + planned - Math.max(Math.min(this.#excess, planned >> 2), -(planned >> 2));
      const isArrow = name === undefined && dice.below(10) < 3;
      const scope = { first: firstLocal, next: firstLocal + dice.pick(PARAMETER_COUNTS) };
      output.write(isArrow ? "(" : name === undefined ? "function(" : `function ${name}(`);
      for (let local = scope.first; local < scope.next; local++) {
        output.write(localName(local));
        output.write(local + 1 < scope.next ? "," : isArrow ? ")=>" : ")");
      }
      if (isLeaf && planned < EXPRESSION_BYTES) this.#expressionBody(isArrow, mark, scope, end);
      else nested = this.#statementBody(index, mark, scope, end);
    }
    this.#excess += output.length - start - nested - planned;
    return output.length - start;
  }

  #expressionBody(isArrow: boolean, mark: number, scope: Scope, end: number): void {
    this.output.write(`${isArrow ? "" : "{return "}${localName(scope.first)}?`);
    this.bulk.write(CALL, scope, end);
    this.output.write(`:${mark}${isArrow ? "" : "}"}`);
  }

  /** Returns the bytes of the functions inside. */
  #statementBody(index: number, mark: number, scope: Scope, end: number): number {
    const { output, plan, bulk } = this;
    const firstChild = plan.firstChild[index] as number;
    const lastChild = (plan.firstChild[index + 1] as number) - 1;
    const declared: [number, string][] = [];
    let nested = 0;
    output.write(`{if(!${localName(scope.first)})return${lastChild < firstChild ? " " : "["}${mark}`);
    for (let child = firstChild; child <= lastChild; child++) {
      output.write(",");
      if (this.isDeclared(child)) {
        const name = localName(scope.next++);
        declared.push([child, name]);
        output.write(name);
      } else nested += this.write(child, undefined, scope.next);
    }
    output.write(lastChild < firstChild ? ";" : "];");
    const rule = (plan.ownBytes[index] as number) < MODULE_BYTES ? STATEMENT : MODULE_STATEMENT;
    while (output.length < end + nested - CLOSING_BYTES) bulk.write(rule, scope, end + nested);
    for (const [child, name] of declared) nested += this.write(child, name, scope.next);
    if (this.dice.below(4) === 0) {
      output.write("return ");
      bulk.write(EXPRESSION, scope, end + nested);
    } else bulk.write(CALL, scope, end + nested);
    output.write("}");
    return nested;
  }
}

/** The module, in pieces of about a megabyte. */
export function* bundleSource(parameters: BundleParameters): Generator<Uint8Array> {
  const dice = new Dice(parameters.seed);
  const output = new Output();
  const names = Array.from({ length: parameters.topLevelFunctions }, (_, index) => topLevelName(index));
  const ending = driver(names);
  const bulk = new Bulk(output, dice, new Vocabulary(parameters.seed, parameters.bytes, output), names);
  // Half of the top-level functions cost a `var` statement.
  const bytes = parameters.bytes - ending.length - 5 * names.length;
  const functions = new FunctionWriter(planBundle({ ...parameters, bytes }, dice), output, dice, bulk);
  for (const [index, name] of names.entries()) {
    bulk.position = index;
    if (functions.isDeclared(index)) functions.write(index, name, 0);
    else {
      output.write(`var ${name}=`);
      functions.write(index, undefined, 0);
      output.write(";");
    }
    if (output.waiting >= PIECE_BYTES) yield output.take();
  }
  output.write(ending);
  yield output.take();
}
