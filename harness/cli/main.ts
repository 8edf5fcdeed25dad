import { constants } from "node:os";
import { CommanderError } from "commander";
import { BenchError, codeOf, ExitCode } from "../model/errors.js";
import { benchCommand } from "./commands.js";

const program = benchCommand();

async function report(error: unknown): Promise<number> {
  if (error instanceof CommanderError) {
    if (error.code === "commander.helpDisplayed") return ExitCode.ok;
    const advice = (await import("./advice.js")).adviceOn(error, program, process.argv.slice(2));
    if (advice) console.error(advice);
    // A gate whose flags were taken for a request for our version must not pass.
    return error.exitCode === 0 && !advice ? ExitCode.ok : ExitCode.nothingMeasured;
  }
  if (error instanceof BenchError) {
    console.error(`bench: ${error.message}`);
    return error.exitCode;
  }
  // A failed system call is the machine's trouble and names its own cause. Anything else is our defect.
  const isSystemError = error instanceof Error && "syscall" in error;
  console.error(isSystemError ? `bench: ${error.message}` : error);
  return ExitCode.failed;
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  // Exiting runs the clean-up, and the helper ends the measured program once we are gone.
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
let outputError: Error | undefined;
for (const stream of [process.stdout, process.stderr]) {
  // The run still finishes and saves its result. A reader that leaves early, such as `head`, is no failure.
  stream.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") outputError ??= error;
  });
}
process.once("exit", (code) => {
  if (!outputError || code > 128) return;
  console.error(`bench: Cannot print: ${outputError.message}. Free some space, or send the output elsewhere.`);
  process.exitCode = ExitCode.failed;
});

await program.parseAsync().catch(async (error: unknown) => {
  process.exitCode = await report(error);
});
