// Runs solc for the server: one JSON job a line on stdin, one JSON reply a line on stdout.
// The compiler has a thread of its own, so that this one can end the process in the middle of a job.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

/** @typedef {{ compiler: string, library: string, input: object, maxDepth: number }} Job */

const require = createRequire(import.meta.url);
const LIBRARY_IMPORT = /^@openzeppelin\/contracts(?:@\d[\d.]*)?\/(.+\.sol)$/;
const MEMORY_POLL_MS = 50;
/** Ample for the deepest tree that is accepted. Far deeper ones overflow it, and so fail fast. */
const STACK_MB = 1.5;
/** solc's time is spread over thousands of functions, too thinly for V8's default to notice. */
const EARLY_OPTIMISING = "--wasm-tiering-budget=100000";

/** @type {Map<string, Set<string>>} */
const libraryFiles = new Map();

/**
 * Only a name in the library's own listing is ever opened.
 * @param {string} library
 * @param {string} path
 * @returns {string | undefined}
 */
function readImport(library, path) {
  const folder = dirname(require.resolve(`${library}/package.json`));
  const files =
    libraryFiles.get(library) ?? new Set(readdirSync(folder, { recursive: true, encoding: "utf8" }));
  libraryFiles.set(library, files);
  const name = LIBRARY_IMPORT.exec(path)?.[1];
  return name && files.has(name) ? readFileSync(join(folder, name), "utf8") : undefined;
}

/**
 * @param {unknown} value
 * @param {number} depth
 * @returns {boolean}
 */
function isDeeperThan(value, depth) {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(child, depth - 1));
}

/**
 * @param {Job} job
 * @returns {object}
 */
function compile({ compiler, library, input, maxDepth }) {
  const solc = require(compiler);
  /** @type {Record<string, string>} */
  const imports = {};
  /** @param {string} path */
  const read = (path) => {
    const contents = readImport(library, path);
    if (contents === undefined) {
      return { error: `no such file${LIBRARY_IMPORT.test(path) ? " in @openzeppelin/contracts" : ""}` };
    }
    imports[path] = contents;
    return { contents };
  };
  try {
    // Releases before 0.6 have another entry point and take the callback bare.
    const printed = solc.compileStandardWrapper
      ? solc.compileStandardWrapper(JSON.stringify(input), read)
      : solc.compile(JSON.stringify(input), { import: read });
    const output = JSON.parse(printed);
    if (isDeeperThan(output.sources, maxDepth)) return { failed: "too-deep" };
    const libraryVersion = require(`${library}/package.json`).version;
    return { done: { ...output, imports, libraryVersion, version: solc.version() } };
  } catch (error) {
    return { failed: { crashed: String(error) } };
  }
}

/**
 * @param {number} memoryBytes
 * @param {string} callsScript Where `solc_calls.js` was installed.
 */
function supervise(memoryBytes, callsScript) {
  setFlagsFromString(EARLY_OPTIMISING);
  const thread = new Worker(new URL(import.meta.url), {
    resourceLimits: { stackSizeMb: STACK_MB },
    stdout: true,
    workerData: callsScript,
  });
  const stop = () => process.kill(process.pid, "SIGKILL");
  /** @type {NodeJS.Timeout | undefined} */
  let watch;
  /** @param {string} reply */
  const send = (reply) => {
    clearInterval(watch);
    process.stdout.write(`${reply}\n`);
  };
  const checkMemory = () => {
    if (process.memoryUsage.rss() > memoryBytes) send(JSON.stringify({ failed: "out-of-memory" }));
  };
  thread.on("message", send).on("exit", stop).stdout.resume();
  createInterface({ input: process.stdin })
    .on("close", stop)
    .on("line", (line) => {
      watch = setInterval(checkMemory, MEMORY_POLL_MS);
      thread.postMessage(line);
    });
  send("ready");
}

if (isMainThread) {
  supervise(Number(process.argv[2]), process.argv[3]);
} else {
  /** @type {typeof import("./solc_calls.js")} */
  const { loadWithDirectCalls } = require(workerData);
  await loadWithDirectCalls(require, "solc-0.8");
  parentPort?.on("message", (line) => {
    parentPort?.postMessage(JSON.stringify(compile(JSON.parse(line))));
  });
}
