import { chmodSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rootCertificates } from "node:tls";

/**
 * With NODE_EXTRA_CA_CERTS, Node 20 parses every certificate at every start, which takes longer than the start itself.
 * The tests start thousands of Nodes and download only through npm's settings, so the same certificates go there.
 */
function trustCertificatesThroughNpm(root) {
  const extra = process.env.NODE_EXTRA_CA_CERTS;
  if (!extra) return;
  const cafile = join(root, "certificates.pem");
  writeFileSync(cafile, [...rootCertificates, readFileSync(extra, "utf8")].join("\n"));
  process.env.npm_config_cafile = cafile;
  delete process.env.NODE_EXTRA_CA_CERTS;
}

export default function setup(project) {
  // /tmp is often a tmpfs, whose files cannot be evicted; /var/tmp is on disk.
  const root = mkdtempSync("/var/tmp/coldbench-test-");
  chmodSync(root, 0o755);
  project.provide("scratchRoot", root);
  trustCertificatesThroughNpm(root);
  return () => rmSync(root, { recursive: true, force: true });
}
