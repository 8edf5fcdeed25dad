const SCENARIOS = ["load", "init", "work"];

/** FNV-1a over UTF-16 code units. */
function mix(hash, text) {
  let mixed = hash;
  for (let index = 0; index < text.length; index++) mixed = Math.imul(mixed ^ text.charCodeAt(index), 0x01000193);
  return mixed >>> 0;
}

/** What one library adds to the checksum. */
async function exercise(scenario, { load, work }) {
  if (scenario === "load") return "";
  const library = load();
  if (scenario === "init") return String(Object.keys(library).length);
  const output = JSON.stringify(await work(library));
  if (!/\w/.test(output ?? "") || output === "null") throw new Error("its task gave no output");
  return output;
}

/** Runs `SCENARIO [LIBRARY,LIBRARY]` from the command line on a table of `name: { load, work }`. */
module.exports = async function run(libraries) {
  const [scenario, chosen] = process.argv.slice(2);
  const names = chosen ? chosen.split(",") : Object.keys(libraries);
  if (!SCENARIOS.includes(scenario) || !names.every((name) => Object.hasOwn(libraries, name))) {
    console.error(`Arguments: ${SCENARIOS.join("|")} [LIBRARY,LIBRARY]. Libraries: ${Object.keys(libraries)}`);
    process.exitCode = 2;
    return;
  }
  // A task that never settles lets the process end quietly, which must not pass for success.
  process.exitCode = 1;
  let checksum = 0x811c9dc5;
  for (const name of names) {
    try {
      checksum = mix(mix(checksum, name), await exercise(scenario, libraries[name]));
    } catch (error) {
      console.error(`${name} failed: ${String(error?.message ?? error).slice(0, 500)}`);
      return;
    }
  }
  console.log(`${scenario} ${names.length} libraries ${checksum.toString(16).padStart(8, "0")}`);
  process.exitCode = 0;
};
