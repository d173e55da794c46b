// Times the search against Foundry's invariant fuzzer, on the same mutants and one thread each.
// Arguments name other examples than the usual sample.
import assert from "node:assert/strict";
import { appendFileSync, copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { ROOT, fsmScg, install, run } from "../support/frameworks.ts";
import { binary, startServer } from "../support/server.ts";
import { type Artifacts, type Report, invariantTest } from "./fuzzing/handler.ts";

const TARGET_RATIO = 2;
/** A mutant that a tool has not found by then counts as found then. */
const TIMEOUT_SECONDS = 3;
/** Half have one machine, and half one for each item. */
const SAMPLE = ["escrow", "crowdfunding", "english-auction", "voting", "marketplace", "dao", "bounties", "parcels"];
// Most machines end after a few calls, so short runs serve the fuzzer better than its default 500.
const SETTINGS = `
[fuzz]
seed = "0x1"

[invariant]
runs = 1000000
depth = 30
timeout = ${TIMEOUT_SECONDS}
shrink_run_limit = 0
show_metrics = false
`;

interface Mutant {
  contract: string;
  file: string;
  fault: string;
  verify: boolean;
  seconds: number;
}

async function compile(url: string, source: string): Promise<Artifacts> {
  const headers = { "content-type": "application/json" };
  const body = JSON.stringify({ source, artifacts: true });
  const analysis = await (await fetch(`${url}api/analyze`, { method: "POST", headers, body })).json();
  return analysis.contracts.at(-1).artifacts;
}

/** Runs our search on each. The invariant says nothing about callers, so it cannot see a dropped role. */
function plantMutants(folder: string, sample: string[]): Mutant[] {
  const planted = run(ROOT, `${binary}-lab`, "mutants", "--only", sample.join(","), "--out", folder);
  assert.equal(planted.status, 0, planted.output);
  const all: Mutant[] = JSON.parse(readFileSync(join(folder, "results.json"), "utf8"));
  return all.filter(({ fault }) => fault !== "dropped-role");
}

async function writeProject(project: string, folder: string, sample: string[], mutants: Mutant[]): Promise<void> {
  assert.equal(fsmScg("export", "cases/escrow.json", "--source", "cases/escrow.sol", "--to", "foundry", "--out", project).status, 0);
  for (const path of ["src", "script", "test/Escrow.t.sol"]) rmSync(join(project, path), { recursive: true });
  install(project);
  appendFileSync(join(project, "foundry.toml"), SETTINGS);
  copyFileSync(join(import.meta.dirname, "fuzzing/Watcher.sol"), join(project, "test/Watcher.sol"));
  const server = await startServer();
  try {
    for (const [index, contract] of sample.entries()) {
      const [machine, original] = ["machine.json", "original.sol"].map((file) => join(folder, contract, file));
      const fsm = JSON.parse(readFileSync(machine, "utf8"));
      const report: Report = JSON.parse(fsmScg("verify", machine, original, "--json", "--no-proof").stdout);
      const write = async (name: string, path: string, settings?: string) => {
        const built = await compile(server.url, readFileSync(path, "utf8"));
        writeFileSync(join(project, `test/${name}.t.sol`), invariantTest(name, fsm, report, built, settings));
      };
      await write(`Original${index}`, original, "/// forge-config: default.invariant.timeout = 1");
      for (const [number, mutant] of mutants.entries()) {
        if (mutant.contract === contract) await write(`Mutant${number}`, join(folder, mutant.file));
      }
    }
  } finally {
    await server.stop();
  }
}

/** By test contract: whether the invariant broke, and forge's own time for that test alone. */
function fuzz(project: string): Map<string, { found: boolean; seconds: number }> {
  const { stdout, output } = run(project, "node", "tools/forge.js", "test", "--json", "--threads", "1");
  assert.ok(stdout.startsWith("{"), output);
  const suites: Record<string, { test_results: Record<string, Record<string, string>> }> = JSON.parse(stdout);
  const UNITS: Record<string, number> = { m: 60, s: 1, ms: 1e-3, us: 1e-6, µs: 1e-6, ns: 1e-9 };
  const results = Object.entries(suites).map(([suite, { test_results }]) => {
    const { status, reason, duration } = Object.values(test_results)[0];
    assert.ok(status === "Success" || reason.includes("not a move"), `${suite}: ${reason}`);
    const parts = [...duration.matchAll(/(\d+)(\D\w?)/g)];
    const seconds = parts.reduce((sum, [, count, unit]) => sum + Number(count) * UNITS[unit], 0);
    assert.ok(seconds > 0, duration);
    return [suite.split(":")[1], { found: status !== "Success", seconds }] as const;
  });
  return new Map(results);
}

const sample = process.argv.length > 2 ? process.argv.slice(2) : SAMPLE;
const folder = mkdtempSync(join(tmpdir(), "fsm-scg-bench-"));
try {
  const [mutants, project] = [plantMutants(folder, sample), join(folder, "foundry")];
  await writeProject(project, folder, sample, mutants);
  const fuzzed = fuzz(project);
  sample.forEach((name, at) => assert.equal(fuzzed.get(`Original${at}`)?.found, false, `false alarm in ${name}`));
  const milliseconds = (found: boolean, seconds: number) =>
    Number((1000 * Math.min(found ? seconds : Infinity, TIMEOUT_SECONDS)).toFixed(1));
  const rows = mutants.map(({ file, verify, seconds }, number) => {
    const theirs = fuzzed.get(`Mutant${number}`) ?? assert.fail(`forge did not run ${file}`);
    return { mutant: file, "search, ms": milliseconds(verify, seconds), "Foundry, ms": milliseconds(theirs.found, theirs.seconds) };
  });
  console.table(rows);
  const [ours, theirs] = (["search, ms", "Foundry, ms"] as const).map((tool) => rows.map((row) => row[tool]));
  const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
  const found = (times: number[]) => times.filter((time) => time < 1000 * TIMEOUT_SECONDS).length;
  // The ratio of totals rewards time-outs; the geometric mean weighs every mutant alike.
  const ratios = [sum(theirs) / sum(ours), Math.exp((sum(theirs.map(Math.log)) - sum(ours.map(Math.log))) / rows.length)];
  const isMet = ratios.every((ratio) => ratio >= TARGET_RATIO);
  console.log(`Of ${rows.length} mutants the search found ${found(ours)} and Foundry ${found(theirs)}; a miss counts as ${TIMEOUT_SECONDS} s.`);
  console.log(`The search is ${ratios[0].toFixed(1)}x as fast in total, and ${ratios[1].toFixed(1)}x by geometric mean.`);
  console.log(`Target, ${TARGET_RATIO}x by both: ${isMet ? "met" : "MISSED"}.`);
  process.exitCode = isMet ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
