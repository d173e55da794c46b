// Gives each test its own server and scripted model, and fails it on a page error or CSP violation.
import { test as base, type BrowserContext, expect } from "@playwright/test";
import { ScriptedModel } from "./scripted-model.ts";
import { type Server, startServer } from "./server.ts";

interface Fixtures {
  model: ScriptedModel;
  /** Set it with `test.use` to serve something other than the scripted model. */
  serveFlags: string[] | undefined;
  server: Server;
  /** What went wrong in any tab. It must be empty when the test ends. */
  pageFaults: string[];
}

export function watchForFaults(context: BrowserContext, faults: string[]): void {
  context.on("weberror", (event) => faults.push(String(event.error().stack ?? event.error())));
  context.on("console", (message) => {
    if (/Content.Security.Policy|panicked at/.test(message.text())) faults.push(message.text());
  });
}

export const test = base.extend<Fixtures>({
  serveFlags: [undefined, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = await ScriptedModel.start();
    await use(model);
    await model.stop();
  },

  server: async ({ model, serveFlags }, use) => {
    // Most tests never compile, and starting the tools would be half of their cost.
    const server = await startServer(["--lazy-tools", ...(serveFlags ?? ["--llm-url", model.url])]);
    await use(server);
    await server.stop();
    if (base.info().status !== base.info().expectedStatus) console.error(server.log());
  },

  baseURL: ({ server }, use) => use(server.url),

  pageFaults: [
    async ({ context }, use) => {
      const faults: string[] = [];
      watchForFaults(context, faults);
      await use(faults);
      expect(faults, "page errors and CSP violations").toEqual([]);
    },
    { auto: true },
  ],
});

export { expect };
