// Measures the time and the peak memory of `fsm-scg-lab dataset --sets a2c` on up to 30,000 files,
// which are made from the real ones.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { fetchContracts, LAB, run } from "./dataset/corpus.ts";

/** How many files, and how many times each holds its text. The second shows what larger files cost. */
const SIZES = [[7500, 1], [7500, 4], [30_000, 1]];
/** Four times as many files of the same sizes may take this much more memory. */
const MAX_GROWTH = 1.5;
/** Node cannot read a child's peak memory. It is in KiB on Linux, and in bytes on macOS. */
const MEASURE = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))`;

/** Other names throughout, so that a copy is no near-duplicate and is parsed like any other file. */
const renamed = (text: string, copy: string) => text.replace(/\b_?[a-z]+[A-Z]\w*|\b_[a-z]\w*/g, `$&_${copy}`);

const folder = mkdtempSync(join(tmpdir(), "fsm-scg-bench-"));
try {
  const texts = [...fetchContracts(folder).values()];
  const table = SIZES.map(([files, times]) => {
    mkdirSync(join(folder, "in"));
    let bytes = 0;
    for (let index = 0; index < files; index++) {
      const [real, copy] = [texts[index % texts.length], Math.floor(index / texts.length)];
      const text = Array.from({ length: times }, (_, part) => renamed(real, `${copy}x${part}`)).join("\n");
      writeFileSync(join(folder, "in", `${index}.sol`), text);
      bytes += text.length;
    }
    const started = performance.now();
    const output = run(folder, "python", "-c", MEASURE, LAB, ..."dataset in --sets a2c --out out --json".split(" "));
    const seconds = Math.round((performance.now() - started) / 1000);
    const [, summary, memory] = /^(.*\})\s*(\S+)\s*$/s.exec(output)!;
    const { groups, sets } = JSON.parse(summary);
    for (const name of ["in", "out"]) rmSync(join(folder, name), { recursive: true });
    const pairs = sets[0].train + sets[0].test;
    return { files, MB: Math.round(bytes / 1e6), distinct: groups, pairs, seconds, "peak MiB": Math.round(+memory) };
  });
  console.table(table);
  const growth = table[2]["peak MiB"] / table[0]["peak MiB"];
  const isMet = growth <= MAX_GROWTH;
  console.log(`Four times the files took ${growth.toFixed(2)} times the memory. Target, ${MAX_GROWTH}: ${isMet ? "met" : "MISSED"}.`);
  process.exitCode = isMet ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
