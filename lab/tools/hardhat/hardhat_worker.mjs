// Runs one Hardhat test file a job, unchanged: a JSON job a line on stdin, a JSON reply a line on
// stdout. A second thread ends the process when a job is stuck and its memory or parent is gone.
import { AsyncLocalStorage } from "node:async_hooks";
import { writeSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { compileFunction } from "node:vm";
import { isMainThread, Worker, workerData } from "node:worker_threads";

/** @typedef {{ name: string, abi: object[], bytecode: string, deployedBytecode: string }} Build */
/** @typedef {{ code: string, contracts: Build[], testMillis: number }} Job */
/** @typedef {{ test: string, message: string }} Failure */
/** @typedef {{ job: Job, renamed: boolean }} Run */

const require = createRequire(import.meta.url);
const PROJECT = join(import.meta.dirname, "..");
const WATCH_POLL_MS = 100;
const MAX_MESSAGE_CHARACTERS = 400;

const stop = () => process.kill(process.pid, "SIGKILL");

/** The run that some work descends from, even after that run has ended. */
const origin = new AsyncLocalStorage();
/** @type {Run | undefined} */
let current;

/**
 * The contract of that name, else the source's main one, which comes first.
 * @param {string} wanted
 */
function readArtifact(wanted) {
  const contractName = wanted.split(":").at(-1);
  const named = current?.job.contracts.find(({ name }) => name === contractName);
  const build = named ?? current?.job.contracts[0];
  if (!current || !build) throw new Error(`There is no contract ${wanted}.`);
  current.renamed ||= !named;
  return {
    _format: "hh-sol-artifact-1",
    contractName,
    sourceName: "Contract.sol",
    abi: build.abi,
    bytecode: `0x${build.bytecode}`,
    deployedBytecode: `0x${build.deployedBytecode}`,
    linkReferences: {},
    deployedLinkReferences: {},
  };
}

function loadHardhat() {
  process.chdir(PROJECT);
  const hardhat = require("hardhat");
  // With a date here, every reset would turn the chain's clock back to this moment.
  delete hardhat.config.networks.hardhat.initialDate;
  hardhat.artifacts.readArtifactSync = readArtifact;
  hardhat.artifacts.readArtifact = async (/** @type {string} */ name) => readArtifact(name);
  // ethers sleeps and asks for the chain's id before each call, which is most of a test's time.
  const network = { name: "unknown", chainId: hardhat.network.config.chainId };
  Object.getPrototypeOf(hardhat.ethers.provider).detectNetwork = async () => network;
  const { provider } = hardhat.network;
  for (const method of ["request", "send"]) {
    const call = provider[method].bind(provider);
    // What an earlier file left running must not reach this one's chain.
    provider[method] = (/** @type {unknown[]} */ ...request) =>
      origin.getStore() === current ? call(...request) : new Promise(() => {});
  }
  return hardhat;
}

/** @param {unknown} error */
function describeError(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.slice(0, MAX_MESSAGE_CHARACTERS).toWellFormed();
}

/**
 * With no contracts, the tests are only counted.
 * @param {ReturnType<typeof loadHardhat>} hardhat
 * @param {Run} run
 */
async function test(hardhat, run) {
  const { code, contracts, testMillis } = run.job;
  const Mocha = require("mocha");
  const mocha = new Mocha({ timeout: testMillis, reporter: class {} });
  if (contracts.length > 0) await hardhat.network.provider.send("hardhat_reset");
  // `hardhat test` makes these global too.
  Object.assign(globalThis, hardhat, { hre: hardhat });
  mocha.suite.emit("pre-require", globalThis, "test.js", mocha);
  const module = { exports: {} };
  const parameters = ["require", "module", "exports"];
  compileFunction(code, parameters, { filename: "test.js" })(require, module, module.exports);

  let [total, passed] = [0, 0];
  /** @type {Failure[]} */
  const failures = [];
  if (mocha.suite.hasOnly()) mocha.suite.filterOnly();
  mocha.suite.eachTest((/** @type {{ isPending(): boolean }} */ one) => {
    if (!one.isPending()) total++;
  });
  /** @type {(one: { fullTitle(): string }, error: unknown) => void} */
  const fail = (one, error) => {
    failures.push({ test: one.fullTitle().toWellFormed(), message: describeError(error) });
  };
  if (contracts.length > 0) {
    await new Promise((done) => mocha.run(done).on("pass", () => passed++).on("fail", fail));
  }
  mocha.dispose();
  return { tally: { passed, total, failed: failures.length }, failures, renamed: run.renamed };
}

async function serve() {
  const send = process.stdout.write.bind(process.stdout);
  process.stdout.write = () => true;
  // A promise that a test never awaited has no verdict.
  process.on("unhandledRejection", () => {});
  new Worker(new URL(import.meta.url), { workerData: Number(process.argv[2]) }).unref();
  const hardhat = loadHardhat();
  await hardhat.ethers.getSigners();
  const ownGlobals = new Set(Object.keys(globalThis));
  send("ready\n");
  for await (const line of createInterface({ input: process.stdin }).on("close", stop)) {
    const run = (current = { job: JSON.parse(line), renamed: false });
    const reply = await origin.run(run, test, hardhat, run).then(
      (done) => ({ done }),
      (error) => ({ failed: { crashed: describeError(error) } }),
    );
    for (const name of Object.keys(globalThis)) {
      if (!ownGlobals.has(name)) Reflect.deleteProperty(globalThis, name);
    }
    send(`${JSON.stringify(reply)}\n`);
  }
}

/** @param {number} memoryBytes */
function watch(memoryBytes) {
  const parent = process.ppid;
  setInterval(() => {
    const isTooLarge = process.memoryUsage.rss() > memoryBytes;
    if (isTooLarge) writeSync(1, `${JSON.stringify({ failed: "out-of-memory" })}\n`);
    if (isTooLarge || process.ppid !== parent) stop();
  }, WATCH_POLL_MS);
}

if (isMainThread) {
  await serve();
} else {
  watch(workerData);
}
