import { all } from "./dom.js";

const SAID_MILLISECONDS = 2500;

/** Gives the words for how it went. */
async function copy(command: Element): Promise<string> {
  try {
    await navigator.clipboard.writeText(command.textContent ?? "");
    return "Copied";
  } catch {
    // A page that is served over plain HTTP, or framed by another, has no clipboard.
    getSelection()?.selectAllChildren(command);
    return "Selected: press Ctrl+C or ⌘C";
  }
}

/** Each button follows its command. */
export function watchCopyButtons(): void {
  for (const button of all("button.copy")) {
    const [command, label] = [button.previousElementSibling, button.textContent];
    let said: ReturnType<typeof setTimeout> | undefined;
    button.addEventListener("click", async () => {
      if (command) button.textContent = await copy(command);
      clearTimeout(said);
      said = setTimeout(() => button.replaceChildren(label ?? ""), SAID_MILLISECONDS);
    });
  }
}
