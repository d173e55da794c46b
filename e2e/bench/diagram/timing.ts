// Stopwatches that run inside the browser. All times are in milliseconds.
import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import type { Mermaid } from "mermaid";
import { binary } from "../../support/server.ts";
import type { Machine } from "./machines.ts";

/**
 * From pasting the machine's text until the whole page is laid out again. Of a large machine the
 * page draws only what is in view; with `whole`, Fit is pressed too, so that it draws everything.
 */
export function timePaste(page: Page, machine: Machine, whole = false): Promise<number> {
  const [{ name, transitions }] = machine.states;
  return page.evaluate(
    async ({ text, first, whole, size }) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      // Every view updates in microtasks, and all their time counts.
      const settle = async () => {
        for (let turn = 0; turn < 100; turn++) await Promise.resolve();
      };
      await new Promise((resolve) => setTimeout(resolve, 100));
      const start = performance.now();
      document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
      await settle();
      if (whole) document.querySelector<HTMLElement>("[aria-label='Fit to view']")?.click();
      await settle();
      document.body.getBoundingClientRect();
      const time = performance.now() - start;
      const isDrawn = document.querySelector(".diagram-surface")?.textContent.includes(first);
      const isWhole = document.querySelectorAll(".diagram-state").length === size;
      if (!isDrawn || (whole && !isWhole)) throw new Error("The machine was not drawn in that time");
      return time;
    },
    {
      text: JSON.stringify(machine, null, 2),
      first: `${transitions[0].action}: ${name} to ${transitions[0].target}`,
      whole,
      size: machine.states.length,
    },
  );
}

/** From Mermaid's text for the same machine until its SVG is laid out in an otherwise empty page. */
export function timeMermaid(page: Page, machine: Machine, layout: string): Promise<number> {
  const text = exported(machine, "mermaid");
  return page.evaluate(
    async ({ text, layout, last }) => {
      const { mermaid } = window as unknown as { mermaid: Mermaid };
      mermaid.initialize({ startOnLoad: false, layout, maxEdges: 10_000, maxTextSize: 1e7 });
      document.body.replaceChildren();
      // The same pause as the page gets, so that neither side starts with warmer caches.
      await new Promise((resolve) => setTimeout(resolve, 100));
      const start = performance.now();
      document.body.innerHTML = (await mermaid.render("machine", text)).svg;
      document.body.getBoundingClientRect();
      const time = performance.now() - start;
      if (!document.body.textContent.includes(last)) throw new Error("Mermaid drew no machine");
      return time;
    },
    { text, layout, last: machine.states[machine.states.length - 1].name },
  );
}

/**
 * What the browser alone takes to build the DOM of our finished SVG in an otherwise empty page, with
 * no styling or layout. The paint attributes are left out, since the page paints by class.
 */
export function timeMarkup(page: Page, machine: Machine): Promise<number> {
  return page.evaluate(async (svg) => {
    document.body.replaceChildren();
    await new Promise((resolve) => setTimeout(resolve, 100));
    const start = performance.now();
    document.body.innerHTML = svg;
    return performance.now() - start;
  }, exported(machine, "svg").replaceAll(/ (fill|stroke|font)[-a-z]*="[^"]*"/g, ""));
}

function exported(machine: Machine, format: string): string {
  const input = JSON.stringify(machine);
  return execFileSync(binary, ["export", "-", "--to", format], { input, encoding: "utf8" });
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
    const picture = () => [...document.querySelectorAll(".diagram-state")];
    const before = picture();
    const frame = new Promise<Frame>((resolve, reject) => {
      const listener = async (event: Event) => {
        const start = performance.now();
        // Chromium holds tasks back until the frame after an input, so a task alone would count
        // that wait as work. The last listener runs after the handlers and their microtasks.
        const bubbled = new Promise<number>((resolve) =>
          addEventListener(type, () => resolve(performance.now()), { once: true }),
        );
        const handled = Promise.race([bubbled, nextTask()]);
        await new Promise(requestAnimationFrame);
        const frameStart = performance.now();
        const painted = await nextTask();
        const idle = Math.max(0, frameStart - (await handled));
        const isUnchanged = picture().every((state) => before.includes(state));
        if (isUnchanged) reject(new Error(`The ${type} changed no state in its frame`));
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
