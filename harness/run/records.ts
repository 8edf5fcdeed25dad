// What a result keeps beside the figures, so that a report needs no artifact.

import { basename, join, relative } from "node:path";
import type { BuildContext } from "../build/build.js";
import { loadWarnings, memoryWarnings, pathWarnings } from "../compare/doubts.js";
import { joinRows } from "../compare/rows.js";
import { METRICS } from "../measure/metrics.js";
import { PageAtlas } from "../measure/page-records.js";
import { regionsOf } from "../measure/part-readings.js";
import { slowestModules } from "../measure/phases/slowest.js";
import type { Details } from "../measure/probe.js";
import { type Artifact, isForeign, type SizedFile } from "../model/artifact.js";
import { type AnyCase, type Case, canRun } from "../model/case.js";
import { Unmeasurable } from "../model/errors.js";
import { bytesOfPackage, type LoadedPackage } from "../model/loaded.js";
import { familyOf } from "../model/metrics.js";
import { HARNESS } from "../model/package.js";
import { type Plan, RESULT_FORMAT, type Result } from "../model/result.js";
import { shortenHome } from "../plan/labels.js";
import { ownersUnder } from "../store/packages.js";
import { isWithin, realPathOf } from "../store/paths.js";
import type { BenchmarkLog } from "./benchmark-log.js";
import { buildSettingOf } from "./build-setting.js";
import { waitsOf } from "./storage/record.js";

function loadedByPackage(
  files: readonly SizedFile[],
  root: string,
  { hasPayload, command }: Artifact,
): LoadedPackage[] {
  const ownerOf = ownersUnder(root);
  // An executable that was built for this run stands in the work folder, whose name must not reach the result.
  const built = hasPayload && realPathOf(command.executable);
  const packages = new Map<string, LoadedPackage>();
  for (const file of files.toSorted((a, b) => b.bytes - a.bytes)) {
    const path = file.path === built && !isWithin(root, built) ? join(root, basename(built)) : file.path;
    const { name, version, folder } = ownerOf(path);
    const row = packages.get(folder) ?? { name, version, folder: relative(root, folder) || ".", files: [] };
    packages.set(folder, row);
    row.files.push([relative(folder, path), file.bytes]);
  }
  const sized = [...packages.values()].map((row) => ({ row, bytes: bytesOfPackage(row) }));
  return sized.sort((a, b) => b.bytes - a.bytes).map(({ row }) => row);
}

export function recordCases(cases: readonly AnyCase[], log: BenchmarkLog, plan: Plan): void {
  const own = cases.filter(({ artifact }) => !artifact.isControl);
  for (const artifact of new Set(own.map((one) => one.artifact))) {
    const { label, sha256, build, files } = artifact;
    log.artifacts.push({
      fixture: log.fixture.name,
      variant: label,
      engine: build?.engineId ?? artifact.engineId ?? null,
      target: isForeign(artifact) ? artifact.platform : undefined,
      package: artifact.package,
      imports: build?.graph.program.imports,
      sha256,
      bytes: files.reduce((sum, file) => sum + file.bytes, 0),
      buildCommands: build?.commands ?? [],
      buildSetting: plan.sweep ? buildSettingOf(artifact, plan) : undefined,
      regions: regionsOf(artifact),
      ...artifact.anatomy().record,
    });
    for (const warning of artifact.warnings) log.warn(label, warning);
  }
  const listsFiles = log.benchmark.metrics.some(({ name }) => familyOf(name) === "loaded");
  for (const { artifact, scenario, proof, loaded } of own.filter(canRun)) {
    if (listsFiles && !(loaded instanceof Unmeasurable)) {
      const place = { fixture: log.fixture.name, variant: artifact.label, scenario: scenario.name };
      log.loaded.push({ ...place, packages: loadedByPackage(loaded.files, loaded.root, artifact) });
    }
    if (proof.rejection) log.fail(artifact.label, scenario.name, { kind: "rejected-cache", message: proof.rejection });
  }
}

export function recordDetails(details: ReadonlyMap<Case, Details>, log: BenchmarkLog, pageBytes: number): void {
  for (const [measured, { modules, needed, onStorage, ...pages }] of details) {
    const { artifact, scenario } = measured;
    const record = log.artifacts.find(({ variant }) => variant === artifact.label);
    if (artifact.isControl || !record || log.withdrawn.has(artifact.label)) continue;
    const place = { fixture: log.fixture.name, variant: artifact.label, scenario: scenario.name };
    if (pages.touched || pages.resident) {
      const atlas = new PageAtlas(artifact.files, artifact.anatomy(), pageBytes);
      record.map ??= atlas.map();
      log.pages.push({ ...place, ...atlas.record(pages), needed });
    } else if (needed) log.pages.push({ ...place, needed });
    if (onStorage && scenario.storage) {
      log.storage.push({ ...place, storage: scenario.storage, ...waitsOf(onStorage, measured, log) });
    }
    const slowest = modules && artifact.build ? slowestModules(modules, artifact.build.graph.program.root) : [];
    log.modules.push(...slowest.map((module) => ({ ...place, ...module })));
  }
}

/** The result of a run so far. The gate speaks only at the end. */
export function assembleResult(
  { plan, toolchains }: BuildContext,
  { createdAt, machine }: Pick<Result, "createdAt" | "machine">,
  logs: readonly BenchmarkLog[],
): Result {
  const rows = joinRows(logs.map((log) => log.rows()));
  const warnings = logs.flatMap((log) => [...log.warnings]);
  return {
    format: RESULT_FORMAT,
    harness: HARNESS,
    createdAt,
    complete: false,
    plan: {
      ...plan,
      variants: plan.variants.map(shortenHome),
      entries: plan.entries.map(shortenHome),
      packages: plan.packages?.map(shortenHome),
      config: plan.config && shortenHome(plan.config),
      baseline: plan.baseline && shortenHome(plan.baseline),
      build: plan.build && shortenHome(plan.build),
      stdin: plan.stdin && shortenHome(plan.stdin),
      commands: plan.commands.map(shortenHome),
      scenarios: plan.scenarios.map(shortenHome),
    },
    machine,
    engines: toolchains.records(),
    fixtures: logs.map((log) => log.fixture),
    artifacts: logs.flatMap((log) => log.artifacts),
    failures: logs.flatMap((log) => log.failures),
    warnings: [...loadWarnings(machine), ...warnings, ...memoryWarnings(rows.measurements), ...pathWarnings(rows)],
    metrics: METRICS.filter((metric) => logs.some(({ benchmark }) => benchmark.metrics.includes(metric))),
    ...rows,
    checks: [],
    pages: logs.flatMap((log) => log.pages),
    modules: logs.flatMap((log) => log.modules),
    loaded: logs.flatMap((log) => log.loaded),
    ...(logs.some((log) => log.storage.length > 0) && { storage: logs.flatMap((log) => log.storage) }),
    endings: logs.flatMap((log) => log.endings),
    changes: logs.flatMap((log) => log.changes),
  };
}
