// Below the parts that have metrics: an artifact's packages and its named regions.
import type { ArtifactRecord, FixtureRecord, Result } from "../../../harness/model/result.js";
import { barTable } from "../charts/bar-table.js";
import { type Bar, type BarSet, type BarStyle, barCharts, PART_COLORS } from "../charts/bars.js";
import { type Item, text } from "../content.js";
import { choice, sumOf } from "./cells.js";

const LARGEST = 12;
const UNATTRIBUTED = "(unattributed)";
/** With more of its bytes unattributed, a build's packages would only seem to have shrunk. */
const MOST_UNATTRIBUTED = 0.01;

const PARTS = { source: PART_COLORS.blue, bytecode: PART_COLORS.orange };
const PACKAGES: BarStyle = { unit: "bytes", parts: PARTS, heads: ["Package", "All"] };
const REGION_CHANGES: BarStyle = { unit: "bytes", parts: {}, heads: ["Region", "Change"] };
const REGIONS = [["source", "bytecode"], ["source"], ["bytecode"]];

/** Bytes by name, then by part. */
type Shares = Map<string, Record<string, number>>;

const packagesOf = ({ packages = [] }: ArtifactRecord): Shares =>
  new Map(
    packages.map(({ name, sourceBytes, bytecodeBytes }) => [name, { source: sourceBytes, bytecode: bytecodeBytes }]),
  );

const regionsOf = ({ regions }: ArtifactRecord): Shares => new Map(regions.map(({ name, bytes }) => [name, { bytes }]));

/** The largest dozen of `shares` less `before`, and one bar for the rest, so that the sum holds. */
function largest(variant: string, parts: readonly string[], shares: Shares, before: Shares = new Map()): Bar[] {
  const barOf = (label: string, names: readonly string[]): Bar => {
    const bytesIn = (side: Shares, part: string) => sumOf(names.map((name) => side.get(name)?.[part]));
    const values = Object.fromEntries(parts.map((part) => [part, bytesIn(shares, part) - bytesIn(before, part)]));
    return { label, variant, values, total: sumOf(Object.values(values)) };
  };
  const bars = [...new Set([...shares.keys(), ...before.keys()])]
    .map((name) => barOf(name, [name]))
    .filter(({ values }) => Object.values(values).some(Boolean))
    .sort((a, b) => Math.abs(b.total ?? 0) - Math.abs(a.total ?? 0));
  if (bars.length <= LARGEST + 1) return bars;
  const rest = bars.splice(LARGEST).map(({ label }) => label);
  return [...bars, barOf(`(${rest.length} more)`, rest)];
}

function isAttributed({ packages }: ArtifactRecord): boolean {
  const unattributed = packages?.find(({ name }) => name === UNATTRIBUTED)?.bytes ?? 0;
  return packages !== undefined && unattributed <= MOST_UNATTRIBUTED * sumOf(packages.map(({ bytes }) => bytes));
}

const hasPackages = ({ packages = [] }: ArtifactRecord): boolean => packages.some(({ name }) => !name.startsWith("("));

function detailsOf(artifact: ArtifactRecord, reference: ArtifactRecord | undefined) {
  const { fixture, variant } = artifact;
  const scope = { fixture, variant, metric: "size" };
  const set = (title: string, bars: Bar[]): BarSet => ({ title: `${title}: ${fixture}`, scope, bars });
  const other = reference === artifact ? undefined : reference;
  const blind = other ? [artifact, other].filter((side) => !isAttributed(side)) : [];
  const isOfPackages = [artifact, other ?? artifact].some(hasPackages);
  const names = blind.map((side) => side.variant).join(" and ");
  const reason = `n/a: change by package of ${variant} (${fixture}): not all bytes of ${names} can be traced to a package.`;
  const change = (bars: Bar[]): BarSet => ({
    ...set(`Change from ${other?.variant} to ${variant}`, bars),
    isChange: true,
  });
  return {
    variant,
    isReference: !other,
    isOfPackages,
    packages: (parts: readonly string[]) =>
      set(`Packages of ${variant}`, largest(variant, parts, packagesOf(artifact))),
    packageChanges: (parts: readonly string[]) =>
      change(other && blind.length === 0 ? largest(variant, parts, packagesOf(artifact), packagesOf(other)) : []),
    regionChanges: change(other ? largest(variant, ["bytes"], regionsOf(artifact), regionsOf(other)) : []),
    notice: isOfPackages && blind.length > 0 ? text([{ kind: "notice", tone: "muted", text: reason }], scope) : [],
  };
}
type Details = ReturnType<typeof detailsOf>;

function packageCharts(details: readonly Details[]): Item[] {
  const note = "A name in brackets is not a package.";
  const options = REGIONS.map((parts) => ({
    value: parts.join(" and "),
    items: details.flatMap(({ packages, packageChanges }) => [
      ...barCharts([packages(parts)], { ...PACKAGES, note }),
      ...barCharts([packageChanges(parts)], PACKAGES),
    ]),
  }));
  return choice("packages-region", "Region", options);
}

export function detailItems({ artifacts }: Result, fixtures: readonly FixtureRecord[]): Item[] {
  const details = fixtures.flatMap(({ name, variants }) => {
    const built = variants.map((label) =>
      artifacts.find(({ fixture, variant }) => fixture === name && variant === label),
    );
    return built.flatMap((artifact) => (artifact ? detailsOf(artifact, built[0]) : []));
  });
  // The reference has no change to show, so it comes last.
  const charted = details
    .filter(({ isOfPackages }) => isOfPackages)
    .sort((a, b) => Number(a.isReference) - Number(b.isReference));
  const options = [...new Set(charted.map(({ variant }) => variant))].map((value) => ({
    value,
    items: packageCharts(charted.filter(({ variant }) => variant === value)),
  }));
  const both = Object.keys(PARTS);
  return [
    ...barTable(
      "The named regions that changed most",
      details.map(({ regionChanges }) => regionChanges),
      REGION_CHANGES,
    ),
    ...choice("packages-of", "Packages of", options),
    ...details.flatMap(({ notice }) => notice),
    ...barTable(
      "Packages and their changes, as a table",
      details.flatMap(({ packages, packageChanges }) => [packages(both), packageChanges(both)]),
      PACKAGES,
    ),
  ];
}
