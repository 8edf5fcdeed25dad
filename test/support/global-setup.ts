import { chmodSync, mkdtempSync, rmSync } from "node:fs";

export default function setup(project) {
  // /tmp is often a tmpfs, whose files cannot be evicted; /var/tmp is on disk.
  const root = mkdtempSync("/var/tmp/coldbench-test-");
  chmodSync(root, 0o755);
  project.provide("scratchRoot", root);
  return () => rmSync(root, { recursive: true, force: true });
}
