import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Fixture, FixtureFamily } from "./fixture.js";

const SOURCE = 'console.log("hello");\n';

const hello: Fixture = {
  name: "hello",
  entry: "entry.mjs",
  moduleFormat: "esm",
  scenarios: [{ name: "startup", args: [] }],
  footprint: { sourceBytes: SOURCE.length },
  write: (folder) => writeFile(join(folder, hello.entry), SOURCE),
};

export const helloFamily: FixtureFamily = {
  pattern: hello.name,
  examples: [{ name: hello.name, description: "The empty program: what the runtime alone costs" }],
  resolve: (name) => (name.toLowerCase() === hello.name ? hello : undefined),
};
