// The page of `bench profile`.
import { PROFILE_VIEWS, type Profile, type Profiles, type ProfileView } from "../../harness/model/profile.js";
import type { Block, Table } from "../blocks.js";
import { machineLine } from "../comparison/setup.js";
import { type Item, text } from "../html/content.js";
import { renderDocument } from "../html/document.js";
import { variantScales } from "../html/look.js";
import { inertLine } from "../inert.js";
import { type ChartData, type ChartRow, PROFILE_KEYS, PROFILE_WIDGET } from "./chart-data.js";
import { deferralBlocks, hasSavings, SAVINGS_HINT } from "./deferrals.js";
import { differenceSentence, differenceTable } from "./difference.js";
import { failureNotices, leadBlocks, profileNotices, runsSentence } from "./lead.js";
import { withoutQuotes } from "./quotes.js";
import { timeLegend, timeTable, WIDE_TABLE } from "./time-table.js";
import { placeText } from "./words.js";

/** A table of every module would make the page slow. The search finds the rest. */
const MOST_ROWS = 200;
const UNFOLDED_DIFFERENCES = 12;

/** A package has one colour in every profile. A row without phases holds no code, and gets none. */
function coloursOf(profiles: readonly Profile[]): Map<string, string | undefined> {
  const coded = profiles.flatMap(({ packages }) => packages).filter(({ phases }) => Object.keys(phases).length > 0);
  const { domain, range } = variantScales([...new Set(coded.map(({ name }) => name))]).color;
  return new Map(domain.map((name, at) => [name, range[at]]));
}

function chartData({ total, packages, modules }: Profile, colours: ReturnType<typeof coloursOf>): ChartData {
  const indexIn = (rows: readonly ChartRow[]) => new Map(rows.map(({ name }, index) => [name, index]));
  const [packageAt, moduleAt] = [indexIn(packages), indexIn(modules)];
  const rowOf = ({ name, time, total, phases }: ChartRow): ChartRow => ({ name: inertLine(name), time, total, phases });
  return {
    total,
    packages: packages.map((row) => ({
      ...rowOf(row),
      colour: colours.get(row.name) ?? null,
      needed: row.needed,
    })),
    modules: modules.map((row) => ({
      ...rowOf(row),
      package: packageAt.get(row.package) ?? -1,
      importer: row.importer === null ? null : (moduleAt.get(row.importer) ?? null),
    })),
  };
}

function summaryItems(profile: Profile): Item[] {
  const deferrals: Block[] = hasSavings(profile)
    ? deferralBlocks(profile, Number.POSITIVE_INFINITY)
    : [{ kind: "paragraph", text: `No saving was measured. ${SAVINGS_HINT}` }];
  const notes = [runsSentence(profile), `Method: ${profile.method}.`, ...profile.notes];
  return [
    ...text([...leadBlocks(profile), ...deferrals].map(withoutQuotes)),
    ...text([{ kind: "notice", tone: "muted", text: notes.join(" ") }]),
  ];
}

function tableItems(profile: Profile): Item[] {
  const optionOf = (by: ProfileView) => {
    const table = timeTable(profile, { by, top: MOST_ROWS, width: WIDE_TABLE });
    return { value: by, label: by, items: text([{ ...withSumApart(table), notes: [timeLegend(profile, by)] }]) };
  };
  return [{ kind: "choice", key: "by", label: "By", options: PROFILE_VIEWS.map(optionOf) }];
}

/** Sorting keeps rows within their groups, so the sum stays last. */
function withSumApart(table: Table): Table {
  const rows = table.groups.flatMap((group) => group.rows);
  return { ...table, groups: [{ rows: rows.slice(0, -1) }, { rows: rows.slice(-1) }] };
}

function differenceItems({ differences }: Profiles): Item[] {
  return differences.flatMap((one): Item[] => {
    const tableOf = (top: number) => [withSumApart(differenceTable(one, top))];
    const isFolded = one.packages.length > UNFOLDED_DIFFERENCES + 1;
    return [
      ...text([withoutQuotes(differenceSentence(one)), ...tableOf(UNFOLDED_DIFFERENCES)]),
      ...(isFolded ? [{ kind: "text", blocks: tableOf(MOST_ROWS), foldedAs: "More packages" } as const] : []),
    ];
  });
}

export function renderProfilePage(answer: Profiles): Promise<string> {
  const { profiles } = answer;
  const forEachProfile = (itemsOf: (profile: Profile) => Item[]): Item => ({
    kind: "choice",
    key: PROFILE_KEYS.profile,
    label: "Profile",
    options: profiles.map((one) => ({ value: placeText(one), label: placeText(one), items: itemsOf(one) })),
  });
  const colours = coloursOf(profiles);
  const charts = (profile: Profile): Item[] => [
    { kind: "widget", name: PROFILE_WIDGET, data: chartData(profile, colours) },
  ];
  const summary = [
    ...text(failureNotices(answer)),
    ...differenceItems(answer),
    forEachProfile(summaryItems),
    ...text(profileNotices(answer)),
  ];
  return renderDocument({
    title: `coldbench profile: ${[...new Set(profiles.map(({ fixture }) => fixture))].join(", ")}`,
    subtitle: `${answer.createdAt.slice(0, 16).replace("T", " ")} UTC. ${machineLine(answer.machine)}`,
    filters: { fixture: [], scenario: [], variant: [], metric: [] },
    figures: [],
    sections: [
      { title: "Summary", items: summary },
      { title: "Charts", items: [forEachProfile(charts)] },
      { title: "Tables", items: [forEachProfile(tableItems)] },
    ],
    downloads: [{ name: "profile.json", type: "application/json", text: JSON.stringify(answer) }],
  });
}
