// The canvas, used as people use it: with a mouse, with the keyboard alone, and with fingers.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { machine } from "../bench/diagram/machines.ts";
import { Canvas, type Point } from "../support/canvas.ts";
import { expect, test } from "../support/fixtures.ts";

const ROOT = join(import.meta.dirname, "../..");
const ESCROW = [
  "State Open, initial",
  "State Funded",
  "State Released, final",
  "State Refunded, final",
  "Transition pay: Open to Funded",
  "Transition confirm: Funded to Released",
  "Transition refund: Funded to Refunded",
];

async function paste(page: Page, text: string) {
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  }, text);
}

/** Opens a file of the repository, or else an empty machine. */
async function open(page: Page, file?: string): Promise<Canvas> {
  const canvas = new Canvas(page);
  if (page.url() === "about:blank") await page.goto("");
  await canvas.surface.waitFor();
  const text = file ? readFileSync(join(ROOT, file), "utf8") : '{"contractName":"Escrow","states":[]}';
  await paste(page, text);
  const { states } = JSON.parse(text) as { states: { name: string }[] };
  await expect(canvas.surface.getByRole("option", { name: /^State / })).toHaveCount(states.length);
  for (const { name } of states) await expect(canvas.state(name)).toBeAttached();
  return canvas;
}

/** Types into the field that has opened over a state or a label. */
async function name(page: Page, kind: "State" | "Action", text: string) {
  await expect(page.locator(".diagram").getByRole("textbox", { name: `${kind} name` })).toBeFocused();
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
}

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

test("an escrow is built from nothing with the mouse", async ({ page }) => {
  const canvas = await open(page);
  await expect(page.getByText("Start with a state")).toBeVisible();
  for (const [state, x, y] of [["Open", 300, 120], ["Funded", 300, 270], ["Released", 170, 440]] as const) {
    const at = await canvas.at(x, y);
    await page.mouse.dblclick(at.x, at.y);
    await name(page, "State", state);
    expect(await canvas.centre(canvas.state(state))).toEqual(at);
  }
  for (const [from, to, action] of [["Open", "Funded", "pay"], ["Funded", "Released", "confirm"]]) {
    await canvas.state(from).hover();
    await canvas.drag(canvas.handle("new"), canvas.state(to));
    await name(page, "Action", action);
  }
  await canvas.state("Funded").hover();
  await canvas.drag(canvas.handle("new"), await canvas.at(440, 440));
  await name(page, "State", "Refunded");
  await name(page, "Action", "refund");
  await canvas.state("Released").click();
  await canvas.state("Refunded").click({ modifiers: ["Shift"] });
  await canvas.tool("Make final").click();

  await expect.poll(() => canvas.names()).toEqual(ESCROW);
  expect(await canvas.flaws()).toEqual([]);
  await expect(canvas.surface.locator("[data-mark=error]")).toHaveCount(0);
});

test("an escrow is built from nothing with the keyboard alone", async ({ page }) => {
  const canvas = await open(page);
  for (let stop = 0; stop < 60 && !(await canvas.surface.evaluate((it) => it.matches(":focus"))); stop++) {
    await press(page, "Tab");
  }
  await press(page, "n");
  await name(page, "State", "Open");
  await press(page, "n");
  await name(page, "State", "Funded");
  await press(page, "ArrowUp", "t", "ArrowDown", "Enter");
  await name(page, "Action", "pay");
  for (const [state, action] of [["Released", "confirm"], ["Refunded", "refund"]]) {
    await press(page, "Home", "]", "]", "t", "n");
    await name(page, "State", state);
    await name(page, "Action", action);
    await press(page, "End", "f");
  }
  await expect.poll(() => canvas.names()).toEqual(ESCROW);
  expect(await canvas.flaws()).toEqual([]);
  await expect(canvas.surface).toHaveAttribute("aria-activedescendant", (await canvas.state("Refunded").getAttribute("id"))!);
});

test("the keyboard nudges, reconnects, selects several and deletes", async ({ page }) => {
  const canvas = await open(page, "cases/escrow.json");
  const before = await canvas.places();
  await canvas.surface.focus();
  await press(page, "Home", "Shift+ArrowLeft", "Shift+ArrowUp");
  await expect.poll(async () => (await canvas.places()).Open).toEqual({ x: before.Open.x - 10, y: before.Open.y - 10 });
  await press(page, "]", "r", "End", "Enter");
  await expect(canvas.transition("pay")).toHaveAccessibleName(/Open to Refunded/);
  await press(page, "Shift+R", "]", "]", "Enter");
  await expect(canvas.transition("pay")).toHaveAccessibleName(/Released to Refunded/);
  await press(page, "Home", "Control+ArrowDown", "Space", "Delete");
  await expect(canvas.surface.getByRole("option", { name: /^State / }).locator("text")).toHaveText(["Released", "Refunded"]);
  await press(page, "Control+a", "Delete");
  await expect(page.getByText("Start with a state")).toBeVisible();
});

test("renaming in place carries references, and a taken name is refused", async ({ page }) => {
  const canvas = await open(page, "cases/escrow.json");
  await canvas.state("Funded").dblclick();
  await name(page, "State", "Open");
  await expect(page.getByText("another state is already called")).toBeVisible();
  await press(page, "Control+a");
  await name(page, "State", "Held");
  await canvas.transition("pay").dblclick();
  await name(page, "Action", "deposit");
  await expect(canvas.transition("deposit")).toHaveAccessibleName(/Open to Held/);
  await canvas.state("Open").dblclick();
  await page.keyboard.type("Dropped");
  await press(page, "Escape");
  await expect(canvas.state("Open")).toBeVisible();
});

test("either end of a transition can be dragged to another state, and a state to itself", async ({ page }) => {
  const canvas = await open(page, "cases/escrow.json");
  await canvas.transition("refund").click();
  await canvas.drag(canvas.handle("target"), canvas.state("Open"));
  await expect(canvas.transition("refund")).toHaveAccessibleName(/Funded to Open/);
  await canvas.drag(canvas.handle("source"), canvas.state("Released"));
  await expect(canvas.transition("refund")).toHaveAccessibleName(/Released to Open/);
  await canvas.state("Open").hover();
  await canvas.drag(canvas.handle("new"), canvas.state("Open"));
  await name(page, "Action", "wait");
  await expect(canvas.transition("wait")).toHaveAccessibleName(/Open to Open/);
  await canvas.tool("Fit to view").click();
  expect(await canvas.flaws()).toEqual([]);
});

test("a marquee selects several states, which move as one undo step", async ({ page }) => {
  const canvas = await open(page, "cases/escrow.json");
  const before = await canvas.places();
  const [left, right] = [await canvas.centre(canvas.state("Released")), await canvas.centre(canvas.state("Refunded"))];
  await page.keyboard.down("Shift");
  await canvas.drag({ x: left.x, y: left.y + 70 }, right);
  await page.keyboard.up("Shift");
  expect(await canvas.selected()).toEqual(["State Released", "State Refunded"]);
  await canvas.drag(left, { x: left.x + 30, y: left.y + 60 });
  const after = await canvas.places();
  expect(after.Released.y).toBeGreaterThan(before.Released.y + 40);
  expect(after.Refunded.y).toBe(after.Released.y);
  expect([after.Open, after.Funded]).toEqual([before.Open, before.Funded]);
  await press(page, "Control+z");
  await expect.poll(() => canvas.places()).toEqual(before);
});

test("an edit moves nothing else, positions survive a reload, and Arrange starts over", async ({ page }) => {
  const canvas = await open(page, "cases/escrow.json");
  const { confirm, Released, ...others } = await canvas.places();
  const untouched = await canvas.transition("refund").elementHandle();
  await canvas.state("Released").click();
  await canvas.tool("Delete selection").click();
  await expect.poll(() => canvas.places()).toEqual(others);
  expect(await untouched?.evaluate((it) => it.isConnected)).toBe(true);
  await press(page, "Control+z");

  await canvas.drag(canvas.state("Open"), await canvas.at(90, 160));
  const moved = await canvas.places();
  expect(moved.Open).not.toEqual(others.Open);
  await page.reload();
  await expect.poll(() => canvas.places()).toEqual(moved);
  await canvas.tool("Arrange").click();
  await expect.poll(() => canvas.places()).toEqual({ confirm, Released, ...others });
});

test("the view zooms about the pointer, pans, and refits on resize until it is moved", async ({ page }) => {
  const canvas = await open(page, "cases/escrow.json");
  const state = canvas.state("Funded");
  await page.setViewportSize({ width: 1440, height: 500 });
  await expect.poll(() => canvas.flaws()).toEqual([]);
  const [centre, { width }] = [await canvas.centre(state), (await state.boundingBox())!];
  await page.mouse.move(centre.x, centre.y);
  await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await state.boundingBox())?.width).toBeGreaterThan(width * 1.3);
  expect(Math.abs((await canvas.centre(state)).y - centre.y)).toBeLessThan(2);
  await canvas.drag(await canvas.at(20, 100), await canvas.at(70, 100));
  const panned = await canvas.centre(state);
  expect(Math.abs(panned.x - centre.x - 50)).toBeLessThan(2);
  await page.setViewportSize({ width: 1440, height: 900 });
  await canvas.state("Open").hover();
  expect(await canvas.centre(state)).toEqual(panned);
});

test("in a simulation only an enabled transition fires, by click or Enter", async ({ page }) => {
  const canvas = await open(page, "cases/escrow.json");
  await page.getByRole("tab", { name: "Simulate" }).click();
  await canvas.transition("confirm").click();
  await press(page, "Enter", "Delete");
  await expect(canvas.state("Open")).toHaveAccessibleName(/current/);
  await canvas.transition("pay").click();
  await expect(canvas.transition("confirm")).toHaveAccessibleName(/enabled/);
  await press(page, "Enter");
  await expect(canvas.state("Released")).toHaveAccessibleName(/current/);
});

test("all six transitions of self-loops.json show, with no label on another", async ({ page }) => {
  const canvas = await open(page, "cases/self-loops.json");
  await expect(canvas.surface.locator(".diagram-label text")).toHaveText(
    ["bid", "withdrawBid", "extend", "close", "cancel", "relist"],
  );
  expect(await canvas.flaws()).toEqual([]);
});

test("the names and markup of awkward-names.json stay text", async ({ page }) => {
  const canvas = await open(page, "cases/awkward-names.json");
  await expect(canvas.transition("close").locator("text").nth(1)).toContainText("<img src=x");
  await expect(canvas.surface.locator("img, image, script")).toHaveCount(0);
  expect(await canvas.flaws()).toEqual([]);
});

test("a large machine opens legibly at its start, and all of it can be reached", async ({ page }) => {
  const canvas = await open(page);
  const large = machine(120, 1);
  const [first, last] = [large.states[0].name, large.states[119].name];
  await paste(page, JSON.stringify(large));
  await expect(canvas.state(first)).toBeInViewport();
  await expect(page.locator(".diagram-zoom")).toHaveText("60%");
  await expect(canvas.state(last)).toHaveCount(0);
  await canvas.surface.focus();
  await press(page, "End");
  await expect(canvas.state(last)).toBeInViewport();
  await canvas.state(last).click();
  const targets = page.getByRole("combobox", { name: "Add a transition to" });
  await targets.focus();
  await targets.selectOption(first);
  await canvas.tool("Fit to view").click();
  await expect(canvas.surface.locator(".diagram-state")).toHaveCount(120);
  expect((await canvas.names()).join()).toContain(`${last} to ${first}`);
});

for (const width of [1440, 390]) {
  test(`every example is whole, legible and free of overlaps at ${width} pixels`, async ({ page }) => {
    test.slow();
    await page.setViewportSize({ width, height: width > 400 ? 900 : 844 });
    const folders = readdirSync(join(ROOT, "examples"), { withFileTypes: true }).filter((it) => it.isDirectory());
    expect(folders.length).toBeGreaterThanOrEqual(30);
    for (const folder of folders) {
      const canvas = await open(page, `examples/${folder.name}/machine.json`);
      await expect.poll(() => canvas.flaws(), { message: folder.name }).toEqual([]);
    }
  });
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`a fault is named on the canvas, and axe finds nothing in ${colorScheme}`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    const violations = async () => (await new AxeBuilder({ page }).include(".diagram").analyze()).violations;
    const canvas = await open(page);
    expect(await violations()).toEqual([]);
    await open(page, "cases/isolated-state.json");
    await expect(canvas.state("Disputed")).toHaveAccessibleName("State Disputed (error)");
    await canvas.state("Open").dblclick();
    expect(await violations()).toEqual([]);
    await press(page, "Escape", "?");
    await expect(page.getByRole("dialog", { name: "Diagram shortcuts" })).toBeVisible();
    expect(await violations()).toEqual([]);
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("fingers add, connect, move, select several and pinch", async ({ page }) => {
    const canvas = await open(page);
    const session = await page.context().newCDPSession(page);
    let timestamp = Date.now() / 1000;
    // Each event carries its own time, so that a slow machine still makes a quick double tap.
    const touch = async (pause: number, ...frames: Point[][]) => {
      timestamp += pause;
      for (const [index, touchPoints] of [...frames, []].entries()) {
        const type = index === 0 ? "touchStart" : touchPoints.length > 0 ? "touchMove" : "touchEnd";
        // A drag comes to rest before it ends, since the tap after a fling only stops the fling.
        timestamp += frames.length > 1 ? 0.2 : 0.02;
        await session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
      }
    };
    const tap = async (target: Locator | Point, pause = 1) => touch(pause, [await canvas.centre(target)]);
    const swipe = async (from: Locator, to: Point) => touch(1, [await canvas.centre(from)], [to]);

    for (const [state, y] of [["Open", 130], ["Funded", 300]] as const) {
      await tap(await canvas.at(120, y));
      await tap(await canvas.at(120, y), 0.1);
      await name(page, "State", state);
    }
    await tap(canvas.state("Open"));
    await tap(canvas.tool("Add transition"));
    await tap(canvas.state("Funded"));
    await name(page, "Action", "pay");
    await tap(canvas.state("Funded"));
    await swipe(canvas.handle("new"), await canvas.at(120, 470));
    await name(page, "State", "Released");
    await name(page, "Action", "confirm");
    await expect(canvas.transition("confirm")).toHaveAccessibleName(/Funded to Released/);

    const aside = await canvas.at(280, 480);
    await swipe(canvas.state("Released"), aside);
    await expect.poll(() => canvas.centre(canvas.state("Released"))).toEqual(aside);
    await tap(canvas.tool("Select several"));
    await expect(canvas.tool("Select several")).toHaveAttribute("aria-pressed", "true");
    await tap(canvas.state("Funded"));
    await expect.poll(() => canvas.selected()).toEqual(["State Funded", "State Released"]);
    await tap(canvas.tool("Delete selection"));
    await expect.poll(() => canvas.names()).toEqual(["State Open, initial"]);

    const fingers = async (gap: number) => [await canvas.at(200 - gap, 400), await canvas.at(200 + gap, 400)];
    await touch(1, await fingers(40), await fingers(60), await fingers(80));
    await expect(page.locator(".diagram-zoom")).toHaveText("200%");
  });
});
