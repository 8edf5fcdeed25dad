// The view lives in the address, after the #, so that a link reopens it and a page on disk needs no server.
import type { Scope } from "../blocks.js";
import { FILTERS } from "../html/content.js";

/** Names the section or part at which the page opens. */
export const PLACE_KEY = "at";
/** Stands for the default view. */
const DEFAULT_VIEW = "all";

/** One `key=value`. A key about a part of the page is `kind.part`. */
export interface Setting {
  key: string;
  kind: string;
  part: string;
  value: string;
}

/** Words for what the setting asks for, where the page does not have it. */
type Lack = (setting: Setting) => string | undefined;

/** "opened": by a link, Back or Forward. "chosen": by a control. "recorded": the page shows it already. */
type Cause = "opened" | "chosen" | "recorded";

const kinds = new Map<string, Lack>();
const listeners: ((cause: Cause) => void)[] = [];

/** Says that this page has such settings. */
export function defineKind(kind: string, lack: Lack): void {
  kinds.set(kind, lack);
}

function settingOf(key: string, value: string): Setting {
  const [kind = "", ...part] = key.split(".");
  return { key, kind, part: part.join("."), value };
}

function settings(): Setting[] {
  return [...new URLSearchParams(location.hash.slice(1))].flatMap(([key, value]) => {
    if (value !== "") return settingOf(key, value);
    // A section's own link is its bare name, which works without JavaScript. It may also be the name of a choice.
    const isBare = !location.hash.includes(`${key}=`) && key !== DEFAULT_VIEW;
    return isBare ? settingOf(PLACE_KEY, key) : [];
  });
}

function lackOf(setting: Setting): string | undefined {
  const lack = kinds.get(setting.kind);
  return lack ? lack(setting) : `setting “${setting.key}=${setting.value}”`;
}

/** Those that the page can follow, in the order of the address. */
export const viewSettings = (): Setting[] => settings().filter((setting) => !lackOf(setting));

/** What the address asks for and the page does not have. */
export const lacks = (): string[] => settings().flatMap((setting) => lackOf(setting) ?? []);

/** Empty for the default, and for a value that the page does not have. */
export const viewValue = (key: string): string =>
  settings().find((setting) => setting.key === key && !lackOf(setting))?.value ?? "";

/** An empty value removes its key. What the page does not have is dropped, and the note about it with that. */
export function writeAddress(changes: Record<string, string>, cause: Cause, step: "push" | "replace" = "push"): void {
  const next = new URLSearchParams(viewSettings().map(({ key, value }) => [key, value]));
  next.delete(PLACE_KEY);
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") next.delete(key);
    else next.set(key, value);
  }
  const address = Object.assign(new URL(location.href), { hash: next.toString() || DEFAULT_VIEW });
  history[address.href === location.href ? "replaceState" : (`${step}State` as const)](null, "", address);
  for (const listener of listeners) listener(cause);
}

export function onViewChange(listener: (cause: Cause) => void): void {
  listeners.push(listener);
}

// It also follows an address that is edited by hand.
addEventListener("popstate", () => {
  for (const listener of listeners) listener("opened");
});

export type Filters = { key: (typeof FILTERS)[number]; wanted: string }[];

export const activeFilters = (): Filters =>
  FILTERS.map((key) => ({ key, wanted: viewValue(key) })).filter(({ wanted }) => wanted !== "");

/** A test for the filters. What a scope does not name cannot contradict them; `size` admits `size.total`. */
export function currentFilter(active = activeFilters()): (scope: Scope) => boolean {
  return (scope) =>
    active.every(({ key, wanted }) => {
      const names = [scope[key] ?? wanted].flat();
      const isKin = (name: string) => name.startsWith(`${wanted}.`) || wanted.startsWith(`${name}.`);
      return names.some((name) => name === wanted || (key === "metric" && isKin(name)));
    });
}
