// Runs exported projects on the packages of e2e/frameworks, which stand in for their `npm install`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { binary } from "./server.ts";

export const ROOT = join(import.meta.dirname, "../..");
const FRAMEWORKS = join(ROOT, "e2e/frameworks");

export interface Finished {
  status: number | null;
  stdout: string;
  /** stdout, then stderr. */
  output: string;
}

export function run(folder: string, program: string, ...args: string[]): Finished {
  const env = { ...process.env, NO_COLOR: "1", HARDHAT_DISABLE_TELEMETRY_PROMPT: "true" };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, encoding: "utf8", maxBuffer: 2 ** 28 });
  return { status, stdout, output: stdout + stderr };
}

export const fsmScg = (...args: string[]): Finished => run(ROOT, binary, ...args);

/** It fails unless the project pins exactly the releases that are installed. */
export function install(project: string): void {
  const pins = (folder: string) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).devDependencies;
  const installed = pins(FRAMEWORKS);
  for (const [name, version] of Object.entries(pins(project))) assert.equal(installed[name], version, name);
  symlinkSync(join(FRAMEWORKS, "node_modules"), join(project, "node_modules"));
}
