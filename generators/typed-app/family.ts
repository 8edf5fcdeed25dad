import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Fixture, FixtureFamily } from "../fixture.js";
import { Random } from "../random.js";
import { departmentSource } from "./department.js";

const SEED = 1;
const DEPARTMENTS = 64;
const SUSTAINED_ROUNDS = 300;

const MODEL = `export interface Order {
  item: string;
  quantity: number;
  price: number;
}

export abstract class Rule {
  protected readonly rate: number;

  constructor(rate: number) {
    this.rate = rate;
  }

  abstract charge(order: Order): number;
}

export class Sequence {
  private state: number = 1;

  below(limit: number): number {
    this.state = (Math.imul(this.state, 1103515245) + 12345) & 0x7fffffff;
    return (this.state >> 8) % limit;
  }
}
`;

const indexes = Array.from({ length: DEPARTMENTS }, (_, index) => index);

const ENTRY = `import { Sequence } from "./model.ts";
${indexes.map((index) => `import { settle${index} } from "./departments/${index}.ts";`).join("\n")}

const departments: ((sequence: Sequence) => number)[] = [${indexes.map((index) => `settle${index}`).join(", ")}];

function settleAll(count: number, rounds: number): number {
  const sequence = new Sequence();
  let checksum: number = 0;
  for (let round: number = 0; round < rounds; round++) {
    for (let index: number = 0; index < count; index++) {
      checksum = (Math.imul(checksum, 33) + departments[index](sequence)) & 0x7fffffff;
    }
  }
  return checksum;
}

const count: number = Number(process.argv[2] ?? 0);
const rounds: number = Number(process.argv[3] ?? 1);
console.log(count + " departments, " + rounds + " rounds, checksum " + settleAll(count, rounds));
`;

const typedApp: Fixture = {
  name: "typed-app",
  entry: "entry.ts",
  moduleFormat: "esm",
  scenarios: [
    { name: "startup", args: [] },
    { name: "quarter", args: [String(DEPARTMENTS / 4)] },
    { name: "all", args: [String(DEPARTMENTS)] },
    { name: "sustained", args: [String(DEPARTMENTS), String(SUSTAINED_ROUNDS)] },
  ],
  footprint: { sourceBytes: DEPARTMENTS * 2600 },
  async write(folder) {
    const random = new Random(SEED);
    await mkdir(join(folder, "departments"));
    await writeFile(join(folder, "package.json"), '{ "type": "module" }\n');
    await writeFile(join(folder, "model.ts"), MODEL);
    await writeFile(join(folder, typedApp.entry), ENTRY);
    for (const index of indexes) {
      await writeFile(join(folder, "departments", `${index}.ts`), departmentSource(random, index));
    }
  },
};

export const typedAppFamily: FixtureFamily = {
  pattern: typedApp.name,
  examples: [{ name: typedApp.name, description: "TypeScript that computes: classes, closures, regular expressions" }],
  resolve: (name) => (name.toLowerCase() === typedApp.name ? typedApp : undefined),
};
