import { join } from "node:path";
import type { FixtureFamily } from "../fixture.js";
import { libraryFixture, RECIPES_FOLDER } from "./recipe.js";

/**
 * After a change to a recipe, run its fixture once: the refusal gives the new hash. The tests use a recipe of one small
 * package, so they do not notice an outdated hash here.
 *
 * With these hashes, `load`, `init` and `work` print the checksums f313bbf7, 33d26aeb and a71b7f03 for libs-12, and
 * 8a0d4d03, 227b3764 and cae19876 for libs-30.
 */
const MEMBERS = [
  {
    name: "libs-12",
    description: "12 real libraries (compilers, formatters, validators) in one minified bundle of 12 MB",
    footprint: { sourceBytes: 12_300_000, installedBytes: 110_000_000 },
    sha256: "f7a8ed3c5954c4f3d011007e5cf42e61cee4e9eaf6925208ae871f60f862809f",
  },
  {
    name: "libs-30",
    description: "57 real libraries (libs-12, user interfaces, cloud clients, documents) in one bundle of 31 MB",
    footprint: { sourceBytes: 31_100_000, installedBytes: 1_200_000_000 },
    sha256: "48d61cb10bbde5d0f60a092534a78f4b0abd1acf9a4a3da3dbb205af09b15b77",
  },
];

export const librariesFamily: FixtureFamily = {
  pattern: MEMBERS.map(({ name }) => name).join(", "),
  examples: MEMBERS.map(({ name, description }) => ({ name, description })),
  resolve(name) {
    const member = MEMBERS.find((candidate) => candidate.name === name);
    return member && libraryFixture({ ...member, folder: join(RECIPES_FOLDER, name) });
  },
};
