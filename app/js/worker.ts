// Starts the program in app/worker, and passes it each request.
import type { Message } from "./thread.ts";

interface Program {
  default(): Promise<unknown>;
  answer(request: string): string;
}

async function load(): Promise<Program> {
  const program: Program = await import(new URL("fsm-scg-worker.js", import.meta.url).href);
  await program.default();
  return program;
}

const send = (message: Message): void => postMessage(message);
const loading = load();

Object.assign(globalThis, { adapters: { progress: (progress: string) => send({ progress }) } });
onmessage = async ({ data }: MessageEvent<string>) => {
  try {
    send({ reply: (await loading).answer(data) });
  } catch (error) {
    send({ failure: error instanceof Error ? error.message : String(error) });
  }
};
