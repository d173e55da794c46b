// solc and Slither as people usually run them, a new process each time: the peer of our warm workers.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { binary } from "../support/server.ts";

export const FILE = "Contract.sol";

export interface Finding {
  detector: string;
  span: { start: number; end: number } | null;
}

interface SlitherResult {
  check: string;
  elements: { source_mapping: { filename_relative: string; start: number } }[];
}

/** The install that the server uses, so that both sides run the same versions. */
export function installedTools(): { prefix: string; solcVersion: string } {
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
export function prepare(folder: string, prefix: string, solcVersion: string): void {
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

/** Asks in one pass for what the server asks for, and returns the contracts by name. */
export function freshSolc(folder: string, content: string, artifacts = false) {
  const wanted = ["evm.deployedBytecode.object", ...(artifacts ? ["abi", "evm.bytecode.object"] : [])];
  const outputSelection = { "*": { "": ["ast"] }, [FILE]: { "*": wanted } };
  // The server, too, optimises only code that is to be deployed.
  const settings = { optimizer: { enabled: artifacts, runs: 200 }, outputSelection };
  const input = JSON.stringify({ language: "Solidity", sources: { [FILE]: { content } }, settings });
  const run = spawnSync("./solc", { cwd: folder, input, encoding: "utf8", maxBuffer: Infinity });
  const { contracts } = JSON.parse(run.stdout);
  assert(contracts, run.stdout);
  return contracts[FILE] as Record<string, { abi: object[]; evm: Record<string, { object: string }> }>;
}

/** The command compiles for itself, by default without the optimizer. */
export function slitherCommand(folder: string, prefix: string, content: string): SlitherResult[] {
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

/** Each result lies in a finding of its detector, and each finding, merged or not, starts at one. */
export function assertSameFindings(findings: Finding[], results: SlitherResult[]): void {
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

export async function timed<T>(times: number[], work: () => T | Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await work();
  times.push(performance.now() - start);
  return result;
}
