// Stopwatches that run inside the browser. All times are in milliseconds.
import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import type { Mermaid } from "mermaid";
import { binary } from "../../support/server.ts";
import type { Machine } from "./machines.ts";

/** From pasting the machine's text into the page until the whole page is laid out again. */
export function timePaste(page: Page, machine: Machine): Promise<number> {
  return page.evaluate(
    async ({ text, last }) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      const isDrawn = () =>
        document.querySelector(".diagram-label:last-child > title")?.textContent?.includes(last);
      if (isDrawn()) throw new Error("The machine is drawn already");
      await new Promise((resolve) => setTimeout(resolve, 100));
      const drawn = new Promise((resolve) => {
        const observer = new MutationObserver(() => isDrawn() && resolve(observer.disconnect()));
        observer.observe(document.body, { childList: true, subtree: true });
      });
      const start = performance.now();
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      await drawn;
      // The other views update in microtasks too, and their time counts.
      for (let turn = 0; turn < 100; turn++) await Promise.resolve();
      document.body.getBoundingClientRect();
      return performance.now() - start;
    },
    { text: JSON.stringify(machine, null, 2), last: lastLabel(machine) },
  );
}

function lastLabel({ states }: Machine): string {
  const labels = states.flatMap(({ name, transitions }) =>
    transitions.map(({ action, target }) => `${action}: ${name} to ${target}`),
  );
  return labels[labels.length - 1];
}

/** From Mermaid's text for the same machine until its SVG is laid out in an otherwise empty page. */
export function timeMermaid(page: Page, machine: Machine, layout: string): Promise<number> {
  const input = JSON.stringify(machine);
  const text = execFileSync(binary, ["export", "-", "--to", "mermaid"], { input, encoding: "utf8" });
  return page.evaluate(
    async ({ text, layout }) => {
      const { mermaid } = window as unknown as { mermaid: Mermaid };
      mermaid.initialize({ startOnLoad: false, layout, maxEdges: 10_000, maxTextSize: 1e7 });
      document.body.replaceChildren();
      const start = performance.now();
      document.body.innerHTML = (await mermaid.render("machine", text)).svg;
      document.body.getBoundingClientRect();
      return performance.now() - start;
    },
    { text, layout },
  );
}

export interface Frame {
  /** The main thread's time: handlers, updates, style, layout and paint. */
  work: number;
  /** From the input until its frame is painted, with the wait for the display's next tick. */
  latency: number;
}

/** Times the frame that follows the next event of this `type`, which `act` must cause. */
export async function timeFrame(page: Page, type: string, act: () => Promise<void>): Promise<Frame> {
  const watch = await page.evaluateHandle((type) => {
    const nextTask = () =>
      new Promise<number>((resolve) => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve(performance.now());
        port2.postMessage(0);
      });
    const picture = () => document.querySelector(".diagram-surface")?.innerHTML;
    const before = picture();
    const frame = new Promise<Frame>((resolve, reject) => {
      const listener = async (event: Event) => {
        const start = performance.now();
        const handled = nextTask();
        await new Promise(requestAnimationFrame);
        const frameStart = performance.now();
        const painted = await nextTask();
        const idle = Math.max(0, frameStart - (await handled));
        if (picture() === before) reject(new Error(`The ${type} changed nothing in its frame`));
        resolve({ work: painted - start - idle, latency: painted - event.timeStamp });
      };
      addEventListener(type, listener, { capture: true, once: true });
    });
    return { frame };
  }, type);
  await page.waitForTimeout(30);
  await act();
  return watch.evaluate(({ frame }) => frame);
}
