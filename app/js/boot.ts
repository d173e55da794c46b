// Starts the WebAssembly program, and says so if it cannot.
import { CodeMirror } from "./code-mirror.ts";
import { Thread } from "./thread.ts";

async function start(): Promise<void> {
  const program = document.querySelector<HTMLMetaElement>("meta[name=program]");
  if (!program?.dataset.wasm) throw new Error("the page names no program");
  // The Rust side finds its adapters here, since every file's name holds a hash.
  Object.assign(globalThis, { adapters: { CodeMirror, Thread } });
  const { default: init } = await import(new URL(program.content, document.baseURI).href);
  await init({ module_or_path: new URL(program.dataset.wasm, document.baseURI) });
  // Fetched now, so that code still has its font if the server goes away.
  document.fonts.load('1em "JetBrains Mono"').catch(console.warn);
}

const view = document.getElementById("boot");
start().then(
  () => view?.remove(),
  (error: unknown) => {
    view?.setAttribute("role", "alert");
    const cause = error instanceof Error ? error.message : String(error);
    document
      .getElementById("boot-message")
      ?.replaceChildren(`FSM-SCG could not start (${cause}). Reload, or try a current browser.`);
  },
);
