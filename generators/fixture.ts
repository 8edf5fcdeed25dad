/** One way to run a program. */
export interface Scenario {
  name: string;
  args: readonly string[];
}

/** A program that the harness can write out. It knows no engine. */
export interface Fixture {
  name: string;
  /** The entry module, relative to the folder that `write` fills. */
  entry: string;
  moduleFormat: "esm" | "cjs";
  /** What each must print is learnt by running the unbundled source. */
  scenarios: readonly Scenario[];
  /** Writes the sources into an existing, empty folder: the same bytes on every machine. */
  write(folder: string): Promise<void>;
}

/** Fixtures that share a generator, such as `routes-N`. */
export interface FixtureFamily {
  /** How members are named, with the limits: `routes-N (N from 1 to 5000)`. */
  pattern: string;
  /** The members that `bench list` shows and that a misspelt name is matched against. */
  examples: readonly { name: string; description: string }[];
  /** Undefined for a name of another family. Throws `FixtureLimitError` for a member beyond the limits. */
  resolve(name: string): Fixture | undefined;
}

export class FixtureLimitError extends Error {}
