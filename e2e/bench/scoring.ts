// Times `fsm-scg-lab score`, from its start to its end, against a fresh solc, the `slither` command
// and `npx hardhat test` for each group, on one contract for each built-in task.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

import { binary } from "../support/server.ts";
import { assertSameFindings, FILE, freshSolc, installedTools, prepare } from "./cold-tools.ts";
import { slitherCommand, timed } from "./cold-tools.ts";

const TARGET_RATIO = 10;
const LAB = join(import.meta.dirname, "../../lab");
const TASKS = join(LAB, "tasks");

const read = (...path: string[]) => readFileSync(join(...path), "utf8");
const lines = (...path: string[]) => read(...path).trimEnd().split("\n");
const seconds = (times: number[]) => times.reduce((sum, time) => sum + time) / 1000;

/** Every second reference loses its last check, so that the two sides must agree on failures too. */
function samples(): { task_id: string; code: string }[] {
  const tasks = readdirSync(TASKS).filter((name) => existsSync(join(TASKS, name, "reference.sol")));
  return tasks.map((task, index) => {
    const code = read(TASKS, task, "reference.sol");
    return { task_id: task, code: index % 2 ? code.replace(/^(.*)require\([^;]*;/s, "$1") : code };
  });
}

function lab(folder: string, command: string): void {
  const program = join(dirname(binary), "fsm-scg-lab");
  const run = spawnSync(program, command.split(" "), { cwd: folder, encoding: "utf8" });
  assert.equal(run.status, 0, run.stdout + run.stderr);
}

/** Makes the folder a Hardhat project on the lab's own install, and returns that install. */
function prepareHardhat(folder: string, tools: string): string {
  const pins = read(LAB, "tools/hardhat/package-lock.json");
  const installs = readdirSync(tools).map((name) => join(tools, name));
  const prefix = installs.find(
    (path) => existsSync(join(path, "hardhat.config.js")) && read(path, "package-lock.json") === pins,
  );
  assert(prefix, `Hardhat is not in ${tools}`);
  symlinkSync(join(prefix, "node_modules"), join(folder, "node_modules"));
  cpSync(join(prefix, "package.json"), join(folder, "package.json"));
  const config = `${read(prefix, "hardhat.config.js")}module.exports.mocha = { reporter: "json" };`;
  writeFileSync(join(folder, "hardhat.config.js"), config);
  return prefix;
}

/** Hardhat is spared a compilation of its own. */
function writeArtifacts(folder: string, contracts: ReturnType<typeof freshSolc>): void {
  const artifacts = join(folder, "artifacts", FILE);
  rmSync(artifacts, { recursive: true, force: true });
  mkdirSync(artifacts, { recursive: true });
  for (const [contractName, { abi, evm }] of Object.entries(contracts)) {
    const code = { bytecode: `0x${evm.bytecode.object}`, deployedBytecode: `0x${evm.deployedBytecode.object}` };
    const links = { linkReferences: {}, deployedLinkReferences: {} };
    const artifact = { contractName, sourceName: FILE, abi, ...code, ...links };
    writeFileSync(join(artifacts, `${contractName}.json`), JSON.stringify(artifact));
  }
}

function hardhatTest(folder: string, prefix: string, file: string): { passes: number; failures: number } {
  cpSync(file, join(folder, "group.js"));
  const PATH = [join(prefix, "bin"), process.env.PATH].join(delimiter);
  // With these two, neither program looks for a newer version of itself.
  const env = { ...process.env, PATH, CI: "true", npm_config_offline: "true" };
  const command = ["hardhat", "test", "--no-compile", "group.js"];
  const run = spawnSync(join(prefix, "bin/npx"), command, { cwd: folder, env, encoding: "utf8" });
  assert(run.stdout.startsWith("{"), run.stdout + run.stderr);
  return JSON.parse(run.stdout).stats;
}

const folder = mkdtempSync(join(tmpdir(), "fsm-scg-bench-"));
try {
  const all = samples();
  lab(folder, `check-tasks --only ${all[0].task_id}`); // It installs the tools.
  const { prefix, solcVersion } = installedTools();
  prepare(folder, prefix, solcVersion);
  const hardhatPrefix = prepareHardhat(folder, dirname(prefix));

  const [ours, solc, slither, hardhat]: number[][] = [[], [], [], []];
  writeFileSync(join(folder, "samples.json"), JSON.stringify(all));
  // One sample at a time, like the other side, and with an empty cache.
  await timed(ours, () => lab(folder, "score samples.json --jobs 1 --cache empty --out out"));
  const records = lines(folder, "out/generations.jsonl").map((line) => JSON.parse(line));
  const [header, ...rows] = lines(folder, "out/samples.csv").map((line) => line.replace(/".*"/, "").split(","));

  let failedGroups = 0;
  for (const [index, { task_id, code }] of all.entries()) {
    writeArtifacts(folder, await timed(solc, () => freshSolc(folder, code, true)));
    const results = await timed(slither, () => slitherCommand(folder, prefix, code));
    const { security } = records[index].generation.steps[0].analysis;
    assertSameFindings([...security.findings, ...security.libraryFindings], results);
    const passed = { tests_passed: 0, groups_passed: 0 };
    for (const group of readdirSync(join(TASKS, task_id, "tests"))) {
      const file = join(TASKS, task_id, "tests", group);
      const { passes, failures } = await timed(hardhat, () => hardhatTest(folder, hardhatPrefix, file));
      passed.tests_passed += passes;
      if (passes > 0 && failures === 0) passed.groups_passed++;
      else failedGroups++;
    }
    for (const [key, count] of Object.entries(passed)) {
      assert.equal(Number(rows[index][header.indexOf(key)]), count, `${key} of ${task_id}`);
    }
  }
  assert(failedGroups > 0, "no broken contract failed");

  const sides = { "fresh solc": solc, slither, "npx hardhat test": hardhat, "fsm-scg-lab score": ours };
  const table = Object.entries(sides).map(([name, times]) => {
    return { name, runs: times.length, "seconds in all": Number(seconds(times).toFixed(1)) };
  });
  console.table(table);
  const ratio = seconds([...solc, ...slither, ...hardhat]) / seconds(ours);
  console.log(`Wall time. Findings and test results were the same; ${failedGroups} groups failed on both sides.`);
  console.log("Our time includes starting the workers, running the floor and writing the reports.");
  console.log(`Ratio ${ratio.toFixed(1)}x. Target, ${TARGET_RATIO}x: ${ratio >= TARGET_RATIO ? "met" : "MISSED"}.`);
  process.exitCode = ratio >= TARGET_RATIO ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
