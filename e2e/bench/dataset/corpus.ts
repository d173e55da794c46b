// Real contracts from npm packages, and the command that is measured on them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";

import { binary } from "../../support/server.ts";

export const LAB = join(dirname(binary), "fsm-scg-lab");

const PACKAGES = [
  "@aave/core-v3@1.19.3",
  "@chainlink/contracts@1.4.0",
  "@openzeppelin/contracts@3.4.2",
  "@openzeppelin/contracts@4.9.6",
  "@openzeppelin/contracts@5.7.0",
  "@openzeppelin/contracts-upgradeable@5.7.0",
  "@thirdweb-dev/contracts@3.15.0",
  "@uniswap/v2-core@1.0.1",
  "@uniswap/v3-core@1.0.1",
  "@uniswap/v3-periphery@1.4.4",
  "solady@0.1.26",
  "solmate@6.8.0",
];

export function run(folder: string, program: string, ...parameters: string[]): string {
  const ran = spawnSync(program, parameters, { cwd: folder, encoding: "utf8", maxBuffer: Infinity });
  assert.equal(ran.status, 0, `${program}: ${ran.error ?? ran.stderr}`);
  return ran.stdout;
}

export function rows<Row>(...path: string[]): Row[] {
  const lines = readFileSync(join(...path), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/** The text of each Solidity file but for tests, under a name without folders. Nothing is run. */
export function fetchContracts(folder: string): Map<string, string> {
  const [files, unpacked] = [new Map<string, string>(), join(folder, "unpacked")];
  for (const archive of run(folder, "npm", "pack", "--silent", ...PACKAGES).trim().split("\n")) {
    mkdirSync(unpacked);
    run(unpacked, "tar", "-xzf", join(folder, archive), "--strip-components=1");
    for (const entry of readdirSync(unpacked, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      const name = join(archive.replace(".tgz", ""), relative(unpacked, path));
      if (entry.isFile() && name.endsWith(".sol") && !/\/tests?\/|\.[st]\.sol$/.test(name)) {
        files.set(name.replaceAll("/", "_"), readFileSync(path, "utf8"));
      }
    }
    for (const path of [unpacked, join(folder, archive)]) rmSync(path, { recursive: true });
  }
  return new Map([...files].sort(([a], [b]) => (a < b ? -1 : 1)));
}
