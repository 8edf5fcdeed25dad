import type { Block, TableCell } from "../blocks.js";
import { formatPrecisely, formatValue } from "../units.js";

interface Branch {
  name: string;
  bytes: number;
  children: Map<string, Branch>;
}

function growTree(regions: readonly { name: string; bytes: number }[]): Branch {
  const root: Branch = { name: "file", bytes: 0, children: new Map() };
  for (const { name, bytes } of regions) {
    let branch = root;
    root.bytes += bytes;
    for (const step of name.split(".")) {
      const child = branch.children.get(step) ?? { name: step, bytes: 0, children: new Map() };
      branch.children.set(step, child);
      child.bytes += bytes;
      branch = child;
    }
  }
  return root;
}

/** The largest first; those beyond `top` become one, so that the sum holds. */
function shownChildren({ children }: Branch, top: number): Branch[] {
  const sorted = [...children.values()].sort((a, b) => b.bytes - a.bytes);
  if (sorted.length <= top + 1) return sorted;
  const rest = sorted.splice(top);
  const bytes = rest.reduce((sum, child) => sum + child.bytes, 0);
  return [...sorted, { name: `(${rest.length} more)`, bytes, children: new Map() }];
}

export function shareOf(bytes: number, whole: number): string {
  return bytes / Math.max(whole, 1) < 0.0005 ? "<0.1%" : `${((100 * bytes) / whole).toFixed(1)}%`;
}

const SECTIONS_NOTE = "The runtime's rows are sections of the file: text is machine code, and rodata is constant data.";

export function regionBlocks(regions: readonly { name: string; bytes: number }[], top: number): Block[] {
  const root = growTree(regions);
  const payload = root.children.get("payload");
  function rowsOf(branch: Branch, lead: string, indent: string, within?: Branch): TableCell[][] {
    const whole = branch === payload ? payload : within;
    const texts = [
      lead + branch.name,
      formatValue(branch.bytes, "bytes"),
      formatPrecisely(branch.bytes, "count"),
      shareOf(branch.bytes, root.bytes),
      ...(payload ? [whole ? shareOf(branch.bytes, whole.bytes) : ""] : []),
    ];
    const children = shownChildren(branch, top).flatMap((child, index, all) => {
      // No-break spaces, since Markdown and HTML would collapse plain ones.
      const [twig, stem] = index === all.length - 1 ? ["└─\u00a0", "\u00a0".repeat(3)] : ["├─\u00a0", "│\u00a0\u00a0"];
      return rowsOf(child, indent + twig, indent + stem, whole);
    });
    return [texts.map((text) => ({ text })), ...children];
  }
  const figures = ["Size", "Bytes", "Of the file", ...(payload ? ["Of the payload"] : [])];
  return [
    {
      kind: "table",
      title: "Regions",
      columns: [{ title: "Region", align: "left" }, ...figures.map((title) => ({ title, align: "right" as const }))],
      groups: [{ rows: rowsOf(root, "", "") }],
      notes: root.children.get("runtime")?.children.has("text") ? [SECTIONS_NOTE] : [],
    },
  ];
}
