const PATH = "/home/someone/projects/a-monorepo/packages/command-line/dist/release/linux-x64";

/** Pairs that differ only at the end, or only in the middle. */
export const LONG_LABELS = {
  unbroken: ["A", "B"].map((end) => "x".repeat(199) + end),
  paths: ["one", "two"].map((folder) => `${PATH}/${folder}${PATH}/bin/tool.js`),
  wide: ["甲", "乙"].map((end) => "起動の速さを測る".repeat(8) + end),
};

/** A copy in which every text that equals a key of `names` has that key's value. */
export const renamed = (data, names) =>
  JSON.parse(JSON.stringify(data), (_, value) =>
    typeof value === "string" && Object.hasOwn(names, value) ? names[value] : value,
  );
