// Measures the real page against Mermaid and dagre, in one browser. Exits with 1 on a missed target.
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../support/browser.ts";
import { Canvas } from "../support/canvas.ts";
import { ScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";
import { crossings } from "./diagram/crossings.ts";
import { machine } from "./diagram/machines.ts";
import { type Frame, timeFrame, timeMarkup, timeMermaid, timePaste } from "./diagram/timing.ts";

const SEEDS = [1, 2, 3, 4, 5, 6, 7];
const LEAST_RATIO = 5;
const FRAME = 1000 / 60;

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const round = (value: number) => Math.round(value * 10) / 10;
const misses: string[] = [];

const model = await ScriptedModel.start();
const server = await startServer(["--llm-url", model.url]);
const browser = await chromium.launch(launchOptions);
const viewport = { width: 1440, height: 900 };
const page = await browser.newPage({ viewport });
try {
  await page.goto(server.url);
  await page.locator(".diagram-state").first().waitFor();
  await compareDrawing();
  await measureFrames();
  await measureGrowth();
} finally {
  await browser.close();
  await server.stop();
  await model.stop();
}
for (const miss of misses) console.error(`Missed: ${miss}`);
process.exitCode = misses.length > 0 ? 1 : 0;

async function compareDrawing() {
  const peer = await browser.newPage({ viewport });
  await peer.addScriptTag({ path: join(import.meta.dirname, "../node_modules/mermaid/dist/mermaid.min.js") });
  const times: Record<string, object> = {};
  const counts: Record<string, object> = {};
  for (const size of [10, 50, 200]) {
    const runs = [];
    // Seed 0 warms both sides up, and is left out. Each paste replaces a different machine.
    for (const seed of [0, ...SEEDS]) {
      const subject = machine(size, seed);
      const opened = await timePaste(page, subject);
      await timePaste(page, machine(3, seed));
      runs.push({
        opened,
        whole: await timePaste(page, subject, true),
        ...(await crossings(page, subject)),
        markup: await timeMarkup(peer, subject),
        withElk: await timeMermaid(peer, subject, "elk"),
        withDagre: await timeMermaid(peer, subject, "dagre"),
      });
      await timePaste(page, machine(3, seed));
    }
    runs.shift();
    const sides = ["opened", "whole", "markup", "withElk", "withDagre"] as const;
    const [opened, whole, markup, elk, dagre] = sides.map((side) => median(runs.map((run) => run[side])));
    const mermaid = Math.min(elk, dagre);
    times[`${size} states`] = {
      "as opened": round(opened),
      "drawn whole": round(whole),
      "its DOM alone": round(markup),
      "Mermaid, ELK": round(elk),
      "Mermaid, dagre": round(dagre),
      "ratio, as opened": round(mermaid / opened),
      "ratio, whole": round(mermaid / whole),
    };
    counts[`${size} states`] = {
      ours: runs.map((run) => run.ours).join(" "),
      dagre: runs.map((run) => run.dagre).join(" "),
    };
    if (mermaid / whole < LEAST_RATIO) misses.push(`${LEAST_RATIO} times faster at ${size} states`);
    if (runs.some((run) => run.ours > run.dagre)) misses.push(`dagre's crossings at ${size} states`);
  }
  await peer.close();
  console.log(`Parse, check, lay out and build the DOM, in ms: medians of ${SEEDS.length} machines.`);
  console.log("A ratio is the faster of Mermaid's two layouts over the page: above 1, the page wins.");
  console.table(times);
  console.log("Edge crossings in each of those machines.");
  console.table(counts);
}

async function measureFrames() {
  const rows: Record<string, object> = {};
  const measure = async (name: string, step: (turn: number) => Promise<Frame>) => {
    const frames: Frame[] = [];
    for (let turn = 0; turn < 21; turn++) frames.push(await step(turn));
    const work = frames.map((frame) => frame.work);
    rows[name] = {
      "work, ms": round(median(work)),
      worst: round(Math.max(...work)),
      "input to paint, ms": round(median(frames.map((frame) => frame.latency))),
    };
    if (median(work) > FRAME) misses.push(`one frame to ${name}`);
  };
  const press = (key: string) => timeFrame(page, "keydown", () => page.keyboard.press(key));
  const canvas = new Canvas(page);
  const subject = machine(200, 1);
  const state = canvas.state(subject.states[1].name);
  const drag = async (name: string) => {
    const { x, y } = await canvas.centre(state);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await measure(name, (turn) =>
      timeFrame(page, "pointermove", () => page.mouse.move(x - 20 - 7 * turn, y + 7 * turn)),
    );
    await page.keyboard.press("Escape");
    await page.mouse.up();
  };

  await timePaste(page, subject);
  await state.click();
  await measure("make a state final", () => press("f"));
  await measure("add a state", async () => {
    const frame = await press("n");
    for (const key of ["Escape", "Delete", "Home"]) await page.keyboard.press(key);
    return frame;
  });
  await measure("rename a state", async (turn) => {
    await page.keyboard.press("Enter");
    await page.locator(".diagram-rename").fill(`Renamed${turn}`);
    return press("Enter");
  });
  await drag("drag a state");
  await page.getByRole("tab", { name: "JSON" }).click();
  await state.click();
  await measure("edit, with the JSON open", () => press("f"));
  await page.keyboard.press("0");
  await drag("drag, with all in view");
  await page.getByRole("tab", { name: "Inspector" }).click();
  console.log("One input at 200 states, in the whole page: medians of 21. A frame is 16.7 ms.");
  console.table(rows);
}

async function measureGrowth() {
  const rows: Record<string, object> = {};
  for (const size of [500, 1000, 2000]) {
    const times = [];
    for (const seed of SEEDS.slice(0, 3)) times.push(await timePaste(page, machine(size, seed)));
    rows[`${size} states`] = {
      "page, ms": round(median(times)),
      "per state, µs": Math.round((1000 * median(times)) / size),
    };
  }
  console.log("Growth: medians of 3 machines.");
  console.table(rows);
}
