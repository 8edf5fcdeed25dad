import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { renderResult } from "../../reports/index.js";
import { repeatCommand } from "../../reports/repeat-command.js";
import { scratch, writeFiles } from "../support/bun.js";
import { bench, benchRun, rowOf } from "../support/cli.js";
import { startRegistry, TOKEN, tarball, useEmptyCache } from "../support/registry.js";

const filesOf = (version, code, manifest = {}) => ({
  "package.json": JSON.stringify({ name: "@acme/tool", version, bin: { tool: "cli.js" }, ...manifest }),
  "cli.js": `#!/usr/bin/env node\n${code}`,
  "README.md": "never loaded",
});
const packed = (files) =>
  tarball(Object.fromEntries(Object.entries(files).map(([path, text]) => [`package/${path}`, text])));
const bytesOf = (files) => Object.values(files).join("").length;
const figure = (result, variant, metric) => rowOf(result.measurements, { variant, metric }).value;
const LARGE = `/*${"x".repeat(20_000)}*/`;

test("releases come from the project's registry, run on copies, and are reused offline", async () => {
  useEmptyCache();
  const report =
    'console.error(process.env.PATH.split(":")[0] + "/node" === process.execPath, __filename); process.exitCode = 1;';
  const releases = {
    "1.0.0": filesOf("1.0.0", report),
    "1.1.0": filesOf("1.1.0", 'throw new Error("broken");'),
    "2.0.0": filesOf("2.0.0", report + LARGE),
  };
  const registry = await startRegistry(
    Object.fromEntries(Object.entries(releases).map(([version, files]) => [version, packed(files)])),
  );
  vi.stubEnv("npm_config_registry", `${registry.url}absent/`);
  registry.fault = ({ url }, response) => url.startsWith("/absent/") && response.writeHead(404).end();
  const cwd = writeFiles({ "package.json": "{}", ".npmrc": `@acme:registry=${registry.url}\n` });
  const search = [
    "bisect",
    "--package",
    "@acme/tool",
    "--good",
    "@acme/tool@1.0.0",
    "--bad",
    "2",
    "--metric",
    "size.installed",
  ];
  const found = await bench([...search, "--format", "json"], { cwd });
  expect(found.exitCode, found.stderr).toBe(0);
  expect(JSON.parse(found.stdout)).toMatchObject({
    outcome: "range",
    steps: [
      { finding: "bad" },
      { variant: "@acme/tool@1.1.0", finding: "skip", reason: expect.stringContaining("crashed") },
    ],
    boundary: { packages: { of: "installed", moved: [{ name: "@acme/tool", change: LARGE.length }] } },
  });
  const missing = await bench(["run", "--package", "absent"], { cwd });
  expect([missing.exitCode, missing.stderr]).toEqual([2, expect.stringContaining("does not have it")]);

  await registry.stop();
  const specs = ["@acme/tool@1.0.0", "@acme/tool@^2", "@acme/tool@3.0.0"];
  const { exitCode, result } = await benchRun(
    [...specs.flatMap((spec) => ["--package", spec]), "--metrics", "size.installed"],
    {
      cwd,
    },
  );
  expect(exitCode).toBe(3);
  expect(result.failures).toMatchObject([{ variant: specs[2], kind: "download-failed" }]);
  expect(result.fixtures).toMatchObject([{ name: "@acme/tool", kind: "package", variants: specs }]);
  expect(figure(result, specs[1], "size.installed")).toBe(bytesOf(releases["2.0.0"]));
  expect(rowOf(result.artifacts, { variant: specs[1] })).toMatchObject({
    engine: "node",
    package: { version: "2.0.0" },
  });
  const copies = result.warnings.flatMap((text) => /^true (<work>\S+)$/m.exec(text)?.[1] ?? []);
  expect(new Set(copies).size).toBe(2);
  expect(copies[0].length).toBe(copies[1].length);
  expect(JSON.stringify(result)).not.toMatch(new RegExp(`${TOKEN}|127\\.0\\.0\\.1`));
}, 120_000);

test("a folder's scripts run only when asked for, and a baseline catches its growth", async () => {
  useEmptyCache();
  const marker = join(scratch("marker"), "ran");
  const scripts = Object.fromEntries(
    ["prepack", "prepare", "postinstall"].map((name) => [name, `echo ${name} >> '${marker}'`]),
  );
  const files = filesOf("1.0.0", "", { scripts });
  const [folder, cwd] = [writeFiles(files), scratch("cwd")];
  const flags = ["--package", folder, "--name", "mine", "--metrics", "size.installed"];
  const recorded = await bench(["baseline", "record", "main", ...flags], { cwd });
  expect(recorded.exitCode, recorded.stderr).toBe(0);
  expect(existsSync(marker)).toBe(false);

  writeFileSync(join(folder, "README.md"), LARGE);
  const { exitCode, result } = await benchRun(["--baseline", "main", "--install-scripts"], { cwd });
  expect(exitCode).toBe(1);
  expect(figure(result, "mine", "size.installed")).toBe(bytesOf({ ...files, "README.md": LARGE }));
  expect(readFileSync(marker, "utf8")).toBe("prepack\nprepare\npostinstall\n");
  expect(repeatCommand(result.plan)).toMatch(/--package .* --install-scripts --name mine/);
}, 120_000);

test("a tarball's command is chosen by name, and can be a variant's entry", async () => {
  useEmptyCache();
  const files = {
    ...filesOf("1.0.0", "console.log(1)", { bin: { one: "cli.js", two: "two.sh" } }),
    "two.sh": "#!/bin/sh\n",
  };
  const cwd = writeFiles({ "my tool.tgz": packed(files) });
  const flags = ["--package", "my tool.tgz", "--metrics", "size.installed,size.payload"];
  const several = await bench(["run", ...flags], { cwd });
  expect([several.exitCode, several.stderr]).toEqual([2, expect.stringContaining("--bin: one, two.")]);
  const { result } = await benchRun([...flags, "--bin", "one", "--variant", "node"], { cwd });
  expect(figure(result, "node", "size.installed")).toBe(bytesOf(files));
  expect(figure(result, "node", "size.payload")).toBe(files["cli.js"].length + files["package.json"].length);
}, 120_000);

test("a command with no extension is source, and a release that asks for another Node says so", async () => {
  useEmptyCache();
  const { "cli.js": script, ...rest } = filesOf("1.0.0", "", { bin: { tool: "cli" }, engines: { node: ">=999" } });
  const cwd = writeFiles({ "tool.tgz": packed({ ...rest, cli: script }) });
  const { result } = await benchRun(["--package", "tool.tgz", "--metrics", "size.source"], { cwd });
  expect(figure(result, "tool.tgz", "size.source")).toBe(script.length);
  expect(result.warnings.join()).toContain("its release 1.0.0 asks for Node >=999");
  expect(await renderResult("table", result, { color: false })).toContain("- tool.tgz: @acme/tool 1.0.0 on node ");
}, 120_000);
