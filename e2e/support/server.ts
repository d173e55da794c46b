// Runs `fsm-scg serve` on a free port, apart from the user's own settings.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export const binary =
  process.env.FSM_SCG_BINARY ?? join(import.meta.dirname, "../../target/debug/fsm-scg");

export interface Server {
  /** Ends in a slash. */
  url: string;
  pid: number;
  /** What it has written to stderr. */
  log(): string;
  /** May be called more than once. */
  stop(): Promise<void>;
}

/** This process's environment, with the user's settings replaced by an empty `folder`. */
export function isolatedEnvironment(folder: string): NodeJS.ProcessEnv {
  const isSetting = (name: string) => name.startsWith("FSM_SCG_") && name !== "FSM_SCG_TOOLS_DIR";
  const inherited = Object.entries(process.env).filter(([name]) => !isSetting(name));
  return { ...Object.fromEntries(inherited), XDG_CONFIG_HOME: folder, XDG_DATA_HOME: folder };
}

/** `flags` go to `serve`, and `variables` into its environment. */
export async function startServer(
  flags: string[] = [],
  variables: Record<string, string> = {},
): Promise<Server> {
  const folder = await mkdtemp(join(tmpdir(), "fsm-scg-"));
  const child = spawn(binary, ["serve", "--port", "0", "--data-dir", folder, ...flags], {
    env: { ...isolatedEnvironment(folder), ...variables },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGTERM");
    await exited;
    await rm(folder, { recursive: true, force: true });
  };
  const firstLine = once(createInterface(child.stdout), "line") as Promise<string[]>;
  const [url] = await Promise.race([firstLine, exited.then(() => [])]);
  if (!url) {
    await stop();
    throw new Error(`${binary} stopped before it served:\n${log}`);
  }
  return { url, pid: child.pid!, log: () => log, stop };
}
