// Runs the examples of the README and the guides, or of the pages that are named, and pastes in what they print.
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../harness/model/package.js";
import type { Profiles } from "../harness/model/profile.js";
import { EXAMPLE, EXAMPLE_PAGES, runExamples } from "./manual/examples.js";
import { profileSvg } from "./manual/profile-picture.js";

const PICTURE = "docs/profile.svg";

/** From the same run as the figures beside it. */
async function drawProfile(folder: string): Promise<void> {
  const saved = (await readdir(folder, { recursive: true })).find((path) => path.endsWith("profile.json"));
  const answer: Profiles | undefined = saved && JSON.parse(await readFile(join(folder, saved), "utf8"));
  if (!answer?.profiles[0]) throw new Error(`The README's examples saved no profile to draw ${PICTURE} from.`);
  await writeFile(join(PACKAGE_ROOT, PICTURE), await profileSvg(answer.profiles[0]));
}

for (const page of process.argv.length > 2 ? process.argv.slice(2) : EXAMPLE_PAGES) {
  console.error(`Running the examples of ${page}`);
  // /tmp is often in memory, where no cold start can be measured.
  const folder = await mkdtemp("/var/tmp/example-");
  const examples = await runExamples(page, folder);
  const path = join(PACKAGE_ROOT, page);
  const text = (await readFile(path, "utf8")).replace(EXAMPLE, (whole) => {
    const example = examples.shift();
    if (example?.shown === undefined) return whole;
    return ["```sh", `${example.commands}\`\`\``, "", "```text", example.printed.trim(), "```", ""].join("\n");
  });
  await writeFile(path, text);
  if (text.includes(`](${PICTURE})`)) await drawProfile(folder);
  await rm(folder, { recursive: true });
}
