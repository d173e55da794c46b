// Watches the resident memory of a process, and of all that it has started.
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const SAMPLE_MILLISECONDS = 500;

/** In MiB. Pages that workers share count once for each. */
export interface Peaks {
  server: number;
  withWorkers: number;
}

async function sample(root: number): Promise<Peaks> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss="]);
  const rows = stdout.trim().split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const own = (id: number) => (rows.find(([pid]) => pid === id)?.[2] ?? 0) / 1024;
  const total = (id: number): number =>
    rows.filter(([, parent]) => parent === id).reduce((sum, [child]) => sum + total(child), own(id));
  return { server: own(root), withWorkers: total(root) };
}

export async function peaksDuring(root: number, work: Promise<unknown>): Promise<Peaks> {
  const ended = work.then(() => true);
  const peaks = { server: 0, withWorkers: 0 };
  do {
    const now = await sample(root);
    for (const key of ["server", "withWorkers"] as const) peaks[key] = Math.max(peaks[key], Math.ceil(now[key]));
  } while (!(await Promise.race([ended, sleep(SAMPLE_MILLISECONDS, false)])));
  return peaks;
}
