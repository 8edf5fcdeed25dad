import type { Random } from "../random.js";

const GOODS = ["bolt", "cable", "drum", "flask", "gauge", "hinge", "lamp", "motor", "pump", "rail", "tile", "valve"];

/** Whole numbers below 2^31 throughout, so that every engine and every mode computes the same. */
function arithmetic(random: Random, operands: readonly string[]): string {
  const term = () => {
    const operand = random.pick(operands);
    return random.pick([
      `${operand} * ${random.integer(2, 31)}`,
      `(${operand} >> ${random.integer(1, 4)})`,
      `(${operand} ^ ${random.integer(1, 4095)})`,
      `(${operand} % ${random.integer(3, 97)})`,
    ]);
  };
  return `(${Array.from({ length: random.integer(3, 6) }, term).join(" + ")}) & 0xffff`;
}

function ruleClass(random: Random, name: string): string {
  const operands = ["order.quantity", "order.price", "this.rate"];
  return `class ${name} extends Rule {
  charge(order: Order): number {
    if (order.item.length > ${random.integer(3, 4)} && order.quantity > ${random.integer(5, 60)}) {
      return ${arithmetic(random, operands)};
    }
    return ${arithmetic(random, operands)};
  }
}`;
}

/** A module that writes order lines, parses them back, and prices them by rules of its own. */
export function departmentSource(random: Random, index: number): string {
  const rules = Array.from({ length: random.integer(2, 4) }, (_, rule) => `Rule${index}x${rule}`);
  const goods = random.shuffled(GOODS).slice(0, random.integer(3, 6));
  const separator = random.pick([":", ";", "=", "@", "#"]);
  return `import { type Order, Rule, type Sequence } from "../model.ts";

const GOODS: readonly string[] = ${JSON.stringify(goods)};
const LINE = /^d${index} (${goods.join("|")})${separator}(\\d{1,3})x(\\d+)$/;

${rules.map((name) => ruleClass(random, name)).join("\n\n")}

function parse(line: string): Order {
  const match = LINE.exec(line);
  if (match === null) throw new Error("Not an order: " + line);
  return { item: match[1], quantity: Number(match[2]), price: Number(match[3]) };
}

function discount(threshold: number): (amount: number) => number {
  let granted: number = 0;
  return (amount: number): number => {
    if (amount < threshold) return amount;
    granted = ${arithmetic(random, ["granted", "amount"])};
    return amount - (granted % threshold);
  };
}

export function settle${index}(sequence: Sequence): number {
  const rules: Rule[] = [${rules.map((name) => `new ${name}(${random.integer(1, 99)})`).join(", ")}];
  const orders: Order[] = [];
  for (let count: number = 0; count < ${random.integer(6, 12)}; count++) {
    const item: string = GOODS[sequence.below(GOODS.length)];
    orders.push(parse("d${index} " + item + "${separator}" + sequence.below(100) + "x" + sequence.below(5000)));
  }
  orders.sort((one: Order, other: Order): number => one.price - other.price);
  const reduce = discount(${random.integer(1000, 30000)});
  let total: number = 0;
  for (const order of orders) {
    for (const rule of rules) total = (total * 31 + reduce(rule.charge(order))) & 0xffffff;
  }
  return total;
}
`;
}
