// Times warm analysis through the server against a fresh solc followed by the `slither` command.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

import { startServer } from "../support/server.ts";
import type { Finding } from "./cold-tools.ts";
import { assertSameFindings, freshSolc, installedTools, prepare, slitherCommand, timed } from "./cold-tools.ts";

const TARGET_RATIO = 10;
const ROUNDS = 7;
/** A server that has been up a while has had V8 optimise solc's code. */
const WARM_UP_ROUNDS = 10;
const CONTRACTS = [
  "../../cases/escrow.sol",
  "contracts/auction.sol",
  "contracts/marketplace.sol",
  "contracts/drop.sol",
];

async function warmAnalysis(url: string, source: string): Promise<Finding[]> {
  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ source });
  const analysis = await (await fetch(`${url}api/analyze`, { method: "POST", headers, body })).json();
  assert.equal(analysis.security?.status, "analysed", JSON.stringify(analysis));
  return [...analysis.security.findings, ...analysis.security.libraryFindings];
}

function median(times: number[]): number {
  return Math.round(times.toSorted((a, b) => a - b)[times.length >> 1]);
}

async function measure(path: string, url: string, folder: string, prefix: string) {
  const text = readFileSync(join(import.meta.dirname, path), "utf8");
  // No source is sent twice, so no cache of results could help.
  const variant = () => `${text}// ${crypto.randomUUID()}\n`;
  for (let round = 0; round < WARM_UP_ROUNDS; round++) await warmAnalysis(url, variant());
  const [solc, slither, warm]: number[][] = [[], [], []];
  let findings: Finding[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const source = variant();
    await timed(solc, () => freshSolc(folder, source));
    const results = await timed(slither, () => slitherCommand(folder, prefix, source));
    findings = await timed(warm, () => warmAnalysis(url, source));
    assertSameFindings(findings, results);
  }
  return {
    contract: basename(path),
    lines: text.trimEnd().split("\n").length,
    imports: /^import/m.test(text),
    findings: findings.length,
    "fresh solc, ms": median(solc),
    "slither, ms": median(slither),
    "warm, ms": median(warm),
    ratio: Number(((median(solc) + median(slither)) / median(warm)).toFixed(1)),
  };
}

const server = await startServer();
const folder = mkdtempSync(join(tmpdir(), "fsm-scg-bench-"));
try {
  await warmAnalysis(server.url, "contract InstallsTheTools {}");
  const { prefix, solcVersion } = installedTools();
  prepare(folder, prefix, solcVersion);
  const rows = [];
  for (const path of CONTRACTS) rows.push(await measure(path, server.url, folder, prefix));
  console.table(rows);
  const isMet = rows.every((row) => row.imports || row.ratio >= TARGET_RATIO);
  console.log(`Medians of ${ROUNDS} rounds of wall time; the findings were the same in each.`);
  console.log(`Target, ${TARGET_RATIO}x on each contract without imports: ${isMet ? "met" : "MISSED"}.`);
  process.exitCode = isMet ? 0 : 1;
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
