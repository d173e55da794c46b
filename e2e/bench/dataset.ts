// Times `fsm-scg-lab dataset` against datasketch and against the Python package solidity-parser, on
// the same real contracts, and checks that the results agree.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

import { timed } from "./cold-tools.ts";
import { fetchContracts, LAB, rows, run } from "./dataset/corpus.ts";

const TARGET_RATIO = 5;
/** Each side estimates with its own hashes, so a pair at the threshold may fall either way. */
const LEAST_AGREEMENT = 0.95;
/** The Python parser takes minutes on all the files, and its grammar ends at Solidity 0.8.4 or so. */
const PARSED = /^openzeppelin-contracts-4\.9\.6_(access|finance|security|token)_/;
const HERE = join(import.meta.dirname, "dataset");
const ENVIRONMENT = join(import.meta.dirname, "../../target/bench-dataset");

type Dropped = { id: string; reason: string; detail: string };
type Pair = { comment: string; code: string };

const folder = mkdtempSync(join(tmpdir(), "fsm-scg-bench-"));

function installPeers(): void {
  if (!existsSync(ENVIRONMENT)) run(folder, "python", "-m", "venv", ENVIRONMENT);
  run(folder, join(ENVIRONMENT, "bin/pip"), "install", "--requirement", join(HERE, "requirements.txt"));
}

/** Lays the files out, and has each side work on them. */
async function race<Found>(step: string, files: [string, string][], flags: string[]) {
  mkdirSync(join(folder, step));
  for (const [name, text] of files) writeFileSync(join(folder, step, name), text);
  const ours: number[] = [];
  await timed(ours, () => run(folder, LAB, "dataset", step, "--out", "out", ...flags));
  const peer = JSON.parse(run(folder, join(ENVIRONMENT, "bin/python"), join(HERE, "peers.py"), step, step));
  const megabytes = files.reduce((sum, [, text]) => sum + text.length, 0) / 1e6;
  const figures = { files: files.length, megabytes, peer: peer.seconds, ours: ours[0] / 1000 };
  return { figures: { ...figures, ratio: figures.peer / figures.ours }, found: peer.found as Found };
}

/** The share of the files that both sides find to have a near-duplicate, or both find to have none. */
function compareDuplicates(names: string[], pairs: string[][]): string {
  const dropped = rows<Dropped>(folder, "out/dropped-dry-run.jsonl");
  const aside = new Set(dropped.filter((row) => row.reason !== "duplicate").map((row) => basename(row.id)));
  const copies = dropped.filter((row) => row.reason === "duplicate");
  const ours = new Set(copies.flatMap((row) => [basename(row.id), basename(row.detail)]));
  const theirs = new Set(pairs.flat());
  const compared = names.filter((name) => !aside.has(name));
  const share = compared.filter((name) => ours.has(name) === theirs.has(name)).length / compared.length;
  const both = ours.intersection(theirs).size;
  const said = `${(100 * share).toFixed(1)}% of files got the same verdict`;
  assert(share >= LEAST_AGREEMENT && both > compared.length / 10, said);
  return `${said}. With a near-duplicate: ${ours.size} for us, ${theirs.size} for datasketch, ${both} for both.`;
}

/** Each of our pairs is one of the peer's, and each other one of the peer's has a reason to be missing. */
function compareFunctions(found: Record<string, Pair[] | null>): string {
  const bare = (text: string) => text.replace(/\/\/ ?(solhint|slither)-.*|\s/g, "");
  const key = (file: string, { comment, code }: Pair) => `${file} ${bare(comment)} ${bare(code)}`;
  const dropped = rows<Dropped>(folder, "out/dropped.jsonl");
  const aside = dropped.filter((row) => ["duplicate", "excluded"].includes(row.reason));
  for (const row of aside) found[basename(row.id)] = null;
  const pairs = Object.entries(found).flatMap(([file, all]) => (all ?? []).map((pair) => ({ file, ...pair })));
  const theirs = new Map(pairs.map((pair) => [key(pair.file, pair), pair]));
  let same = 0;
  for (const row of rows<{ id: string; messages: { content: string }[] }>(folder, "out/a2c/train.jsonl")) {
    const file = basename(row.id).split("#")[0];
    const [comment, code] = row.messages.slice(1).map((it) => /^```solidity\n(.*)\n```$/ms.exec(it.content)![1]);
    if (!found[file]) continue;
    assert(theirs.delete(key(file, { comment, code })), `the peer lacks ${row.id}`);
    same++;
  }
  const repeated = new Set(dropped.map((row) => basename(row.id)));
  for (const { file, comment, code } of theirs.values()) {
    const name = /^(?:function )?(\w+)/.exec(code)![1];
    const isPointer = /@inheritdoc|See \{/.test(comment) || !bare(comment);
    assert(isPointer || repeated.has(`${file}#${name}`), `we lack ${file}#${name}`);
  }
  assert(same > 100, `only ${same} pairs`);
  const unparsed = Object.values(found).filter((all) => !all).length - aside.length;
  return `All our ${same} pairs are the peer's, to the character but for spaces and linters' comments. Its other \
${theirs.size} are repeats or only point elsewhere. It could not parse ${unparsed} files.`;
}

try {
  installPeers();
  const files = [...fetchContracts(folder)];
  const duplicates = await race<string[][]>("duplicates", files, ["--dry-run"]);
  console.log("Deduplication:", compareDuplicates(files.map(([name]) => name), duplicates.found));
  const some = files.filter(([name]) => PARSED.test(name));
  const functions = await race<Record<string, Pair[] | null>>("functions", some, ["--sets=a2c", "--test-share=0"]);
  console.log("A2C:", compareFunctions(functions.found));

  const table = { "against datasketch": duplicates.figures, "against solidity-parser": functions.figures };
  const round = (_: string, value: unknown) => (typeof value === "number" ? Number(value.toFixed(2)) : value);
  console.table(JSON.parse(JSON.stringify(table, round)));
  console.log("Wall seconds. Ours are of the whole command; the peers' leave out starting and importing.");
  const isMet = Object.values(table).every(({ ratio }) => ratio >= TARGET_RATIO);
  console.log(`Target, ${TARGET_RATIO}x for each: ${isMet ? "met" : "MISSED"}.`);
  process.exitCode = isMet ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true });
}
