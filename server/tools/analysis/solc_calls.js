// Halves the time that solc 0.8 takes, without changing what it computes.
//
// Emscripten routes every C++ call that may throw through a JavaScript function, `invoke_<signature>`,
// and those round trips cost as much as the compiler's own work. This gives solc the same functions
// in WebAssembly. They call through a copy of its function table, which does not exist until they do.
import { readFileSync } from "node:fs";

/** @typedef {(...values: number[]) => number} Export */

/** Signatures with a 64-bit integer, `j`, go another way and are rare; they stay as they are. */
const INVOKE = /^invoke_[vifd]+$/;
/** @type {Record<string, string>} */
const TYPES = { i: "i32", f: "f32", d: "f64" };
/** Slot 0 is the null pointer, so it is free to hold the function that reads the stack pointer. */
const STACK_SAVE_SLOT = 0;

/**
 * @param {string} name `invoke_`, then a letter for the result and one for each parameter.
 * @returns {string}
 */
function invokeText(name) {
  const [result, ...parameters] = [...name.slice("invoke_".length)].map((letter) => TYPES[letter]);
  const signature = `(param ${parameters.join(" ")}) (result ${result ?? ""})`;
  return `(func (export "${name}") (param $target i32) ${signature} (local $stack i32)
    (local.set $stack (call_indirect (result i32) (i32.const ${STACK_SAVE_SLOT})))
    try
      ${parameters.map((_, index) => `(local.get ${index + 1})`).join(" ")}
      (return (call_indirect ${signature} (local.get $target)))
    catch $thrown
      (call $recover (local.get $stack))
    end
    ${result ? `(${result}.const 0)` : ""})`;
}

/**
 * @param {NodeJS.Require} require
 * @param {string[]} names
 * @returns {Promise<WebAssembly.Module>}
 */
async function assemble(require, names) {
  const text = `(module
    (import "host" "table" (table 0 funcref))
    (import "host" "thrown" (tag $thrown (param externref)))
    (import "host" "recover" (func $recover (param externref i32)))
    ${names.map(invokeText).join("\n")})`;
  const wabt = await require("wabt")();
  return new WebAssembly.Module(wabt.parseWat("", text, { exceptions: true }).toBinary({}).buffer);
}

/**
 * Copies a table, and keeps the copy up to date: solc adds the import callback for each job.
 * @param {WebAssembly.Table} table
 * @param {WebAssembly.Table} copy
 */
function mirror(table, copy) {
  copy.grow(table.length);
  for (let slot = 0; slot < table.length; slot++) copy.set(slot, table.get(slot));
  const [set, grow] = [table.set.bind(table), table.grow.bind(table)];
  table.set = (slot, value) => (copy.set(slot, value), set(slot, value));
  table.grow = (slots) => (copy.grow(slots), grow(slots));
}

/**
 * Loads a solc package, which from then on is in `require`'s cache.
 * @param {NodeJS.Require} require
 * @param {string} compiler
 * @returns {Promise<void>}
 */
export async function loadWithDirectCalls(require, compiler) {
  const glue = readFileSync(require.resolve(`${compiler}/soljson.js`), "latin1");
  const names = [...glue.matchAll(/function (invoke_\w+)/g)].map((match) => match[1]);
  const invokes = await assemble(require, names.filter((name) => INVOKE.test(name)));
  // The exports' names are minified, and only the glue code says which is which.
  const minified = ["stackSave", "stackRestore", "_setThrew", "wasmTable"].map(
    (name) => new RegExp(`${name} = wasmExports\\["(\\w+)"`).exec(glue)?.[1] ?? name,
  );

  const { Instance, Table } = WebAssembly;
  /**
   * @param {WebAssembly.Module} module
   * @param {Record<string, Record<string, Export>>} imports
   */
  function instantiate(module, imports) {
    Object.assign(WebAssembly, { Instance });
    const table = new Table({ element: "anyfunc", initial: 0 });
    /** @type {(thrown: unknown, stack: number) => void} A C++ exception is thrown as a number. */
    const recover = (thrown, stack) => {
      stackRestore(stack);
      if (typeof thrown !== "number") throw thrown;
      setThrew(1, 0);
    };
    // TypeScript does not yet know that a tag can be imported.
    const host = { table, recover, thrown: /** @type {never} */ (WebAssembly.JSTag) };
    const direct = /** @type {Record<string, Export>} */ (new Instance(invokes, { host }).exports);
    for (const group of Object.values(imports)) {
      for (const [key, slow] of Object.entries(group)) {
        if (INVOKE.test(slow.name)) group[key] = direct[slow.name];
      }
    }
    const solc = new Instance(module, imports);
    const [stackSave, stackRestore, setThrew, functions] =
      /** @type {[Export, Export, Export, WebAssembly.Table]} */ (
        minified.map((name) => solc.exports[name])
      );
    mirror(functions, table);
    table.set(STACK_SAVE_SLOT, stackSave);
    return solc;
  }
  Object.assign(WebAssembly, { Instance: instantiate });
  require(compiler);
}
