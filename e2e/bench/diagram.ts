// Measures the real page against Mermaid and dagre, in one browser. Exits with 1 on a missed target.
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { launchOptions } from "../support/browser.ts";
import { ScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/server.ts";
import { crossings } from "./diagram/crossings.ts";
import { machine } from "./diagram/machines.ts";
import { type Frame, timeFrame, timeMermaid, timePaste } from "./diagram/timing.ts";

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
  const rows: Record<string, object> = {};
  for (const size of [10, 50, 200]) {
    const runs = [];
    // Seed 0 warms both sides up, and is left out.
    for (const seed of [0, ...SEEDS]) {
      const subject = machine(size, seed);
      runs.push({
        page: await timePaste(page, subject),
        ...(await crossings(page, subject)),
        withElk: await timeMermaid(peer, subject, "elk"),
        withDagre: await timeMermaid(peer, subject, "dagre"),
      });
    }
    runs.shift();
    const [ours, elk, dagre] = (["page", "withElk", "withDagre"] as const).map((side) =>
      median(runs.map((run) => run[side])),
    );
    const ratio = Math.min(elk, dagre) / ours;
    rows[`${size} states`] = {
      "page, ms": round(ours),
      "Mermaid (ELK)": round(elk),
      "Mermaid (dagre)": round(dagre),
      "times faster": round(ratio),
      crossings: runs.map((run) => run.ours).join(" "),
      "dagre's": runs.map((run) => run.dagre).join(" "),
    };
    if (ratio < LEAST_RATIO) misses.push(`${LEAST_RATIO} times faster at ${size} states`);
    if (runs.some((run) => run.ours > run.dagre)) misses.push(`dagre's crossings at ${size} states`);
  }
  await peer.close();
  console.log(`Parse, check, lay out and build the DOM: medians of ${SEEDS.length} machines.`);
  console.log("The ratio is to the faster of Mermaid's two layouts.");
  console.table(rows);
}

async function measureFrames() {
  await timePaste(page, machine(200, 1));
  const state = page.locator(".diagram-state").nth(2);
  const rows: Record<string, object> = {};
  const measure = async (name: string, step: (turn: number) => Promise<Frame>) => {
    const frames: Frame[] = [];
    for (let turn = 0; turn < 21; turn++) frames.push(await step(turn));
    const work = frames.map((frame) => frame.work);
    rows[name] = {
      "work, ms": round(median(work)),
      worst: round(Math.max(...work)),
      "share of a frame": round((100 * median(work)) / FRAME) + "%",
      "input to paint, ms": round(median(frames.map((frame) => frame.latency))),
    };
    if (median(work) > FRAME) misses.push(`one frame for: ${name}`);
  };
  const press = (key: string) => timeFrame(page, "keydown", () => page.keyboard.press(key));

  await state.click();
  await measure("make a state final", () => press("f"));
  await measure("rename a state", async (turn) => {
    await page.keyboard.press("Enter");
    await page.getByRole("textbox", { name: "State name" }).fill(`Renamed${turn}`);
    return press("Enter");
  });
  await measure("add a state", async () => {
    const frame = await press("n");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Delete");
    return frame;
  });

  await page.keyboard.press("Home");
  await state.hover();
  const box = await state.boundingBox();
  if (!box) throw new Error("The state to drag is not in view");
  await page.mouse.down();
  await measure("drag a state", (turn) =>
    timeFrame(page, "pointermove", () => page.mouse.move(box.x - 12 * turn, box.y + 9 * turn)),
  );
  await page.mouse.up();
  console.log("One input at 200 states, in the whole page: medians of 21.");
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
