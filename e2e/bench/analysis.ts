// Times warm analysis through the server against a fresh solc followed by the `slither` command.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

import { binary, startServer } from "../support/server.ts";

const TARGET_RATIO = 10;
const ROUNDS = 7;
/** A server that has been up a while has had V8 optimise solc's code. */
const WARM_UP_ROUNDS = 10;
const FILE = "Contract.sol";
const CONTRACTS = [
  "../../cases/escrow.sol",
  "contracts/auction.sol",
  "contracts/marketplace.sol",
  "contracts/drop.sol",
];

interface Finding {
  detector: string;
  span: { start: number; end: number } | null;
}

interface SlitherResult {
  check: string;
  elements: { source_mapping: { filename_relative: string; start: number } }[];
}

/** The install that the server uses, so that both sides run the same versions. */
function installedTools(): { prefix: string; solcVersion: string } {
  const doctor = spawnSync(binary, ["doctor", "--json"], { encoding: "utf8" });
  const report = JSON.parse(doctor.stdout) as {
    analysisDir: string;
    checks: { name: string; detail: string }[];
  };
  const solc = report.checks.find((check) => check.name === "solc 0.8");
  assert(solc, doctor.stdout);
  return { prefix: report.analysisDir, solcVersion: solc.detail };
}

/** Lays out a project with a `solc` command, which answers `--version` without starting Node. */
function prepare(folder: string, prefix: string, solcVersion: string): void {
  mkdirSync(join(folder, "@openzeppelin"));
  symlinkSync(join(prefix, "node_modules/openzeppelin-5"), join(folder, "@openzeppelin/contracts"));
  const compile = `const fs = require("fs"), read = (path) => ({ contents: fs.readFileSync(path, "utf8") });
    const solc = require(${JSON.stringify(join(prefix, "node_modules/solc-0.8"))});
    process.stdout.write(solc.compile(fs.readFileSync(0, "utf8"), { import: read }));`;
  writeFileSync(join(folder, "solc.cjs"), compile);
  const script = `#!/bin/sh
    [ "$1" = --version ] && echo "Version: ${solcVersion}" && exit
    exec "${prefix}/bin/node" "${folder}/solc.cjs"`;
  writeFileSync(join(folder, "solc"), script, { mode: 0o755 });
}

/** Asks in one pass for what the server asks for, also without the optimizer. */
function freshSolc(folder: string, content: string): void {
  const outputSelection = { "*": { "": ["ast"] }, [FILE]: { "*": ["evm.deployedBytecode.object"] } };
  const settings = { outputSelection };
  const input = JSON.stringify({ language: "Solidity", sources: { [FILE]: { content } }, settings });
  const run = spawnSync("./solc", { cwd: folder, input, encoding: "utf8", maxBuffer: Infinity });
  assert(JSON.parse(run.stdout).contracts, run.stdout);
}

/** The command compiles for itself, by default without the optimizer. */
function slitherCommand(folder: string, prefix: string, content: string): SlitherResult[] {
  writeFileSync(join(folder, FILE), content);
  const input = { language: "Solidity", sources: { [FILE]: { content } } };
  writeFileSync(join(folder, "input.json"), JSON.stringify(input));
  const flags = `--solc ./solc --compile-force-framework solc-json --json -
    --exclude-informational --exclude-optimization`.split(/\s+/);
  const options = { cwd: folder, encoding: "utf8", maxBuffer: Infinity } as const;
  const run = spawnSync(join(prefix, "bin/slither"), ["input.json", ...flags], options);
  const report = JSON.parse(run.stdout || "{}");
  assert(report.success, run.stdout + run.stderr);
  return report.results.detectors ?? [];
}

async function warmAnalysis(url: string, source: string): Promise<Finding[]> {
  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ source });
  const analysis = await (await fetch(`${url}api/analyze`, { method: "POST", headers, body })).json();
  assert.equal(analysis.security?.status, "analysed", JSON.stringify(analysis));
  return [...analysis.security.findings, ...analysis.security.libraryFindings];
}

/** Each result lies in a finding of its detector, and each finding, merged or not, starts at one. */
function assertSameFindings(findings: Finding[], results: SlitherResult[]): void {
  const places = results.map(({ check, elements }) => {
    const own = elements.find((element) => element.source_mapping.filename_relative === FILE);
    return { detector: check, start: own?.source_mapping.start };
  });
  const covers = ({ detector, span }: Finding, place: (typeof places)[number]) =>
    detector === place.detector &&
    (span && place.start !== undefined
      ? span.start <= place.start && place.start < span.end
      : span?.start === place.start);
  const missing = places.filter((place) => !findings.some((finding) => covers(finding, place)));
  const extra = findings.filter(
    ({ detector, span }) =>
      !places.some((place) => place.detector === detector && place.start === span?.start),
  );
  assert.deepEqual({ missing, extra }, { missing: [], extra: [] });
}

async function timed<T>(times: number[], work: () => T | Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await work();
  times.push(performance.now() - start);
  return result;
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
