// The simulator, ordering properties and traces.
import { expect, test } from "../support/fixtures.ts";
import { Editor, readCase } from "../support/page.ts";

const escrow = readCase("escrow.json");

async function addProperty(editor: Editor, kind: string, a: string, b: string): Promise<void> {
  await editor.tab("Properties");
  await editor.field("Kind of property").selectOption({ label: kind });
  await editor.field("A").selectOption({ label: a });
  await editor.field("B").selectOption({ label: b });
  await editor.button("Add property").click();
}

test("the simulator fires from the diagram or the list, steps back and resets", async ({ page }) => {
  const editor = await Editor.open(page, escrow);
  const { canvas } = editor;
  await editor.tab("Simulate");
  await editor.expectMark(canvas.transition("pay"), "enabled");
  await canvas.transition("confirm").click();
  await editor.expectMark(canvas.state("Open"), "current");
  await canvas.transition("pay").click();
  await editor.button(/^confirm/, editor.panel).click();
  await expect(editor.field("Current state")).toHaveText("Released");

  await editor.button("Step back").click();
  await editor.expectMark(canvas.state("Funded"), "current");
  await canvas.transition("refund").click();
  const log = editor.field("Log").getByRole("listitem");
  await expect(log).toHaveText([/Start/, /pay/, /refund/]);
  await editor.button("Save this run as a trace").click();
  await log.nth(1).click();
  await expect(editor.field("Current state")).toHaveText("Funded");
  await editor.button("Reset").click();
  await expect(log).toHaveCount(1);
  expect(await editor.machine()).toMatchObject({ traces: [{ actions: ["pay", "refund"], accept: true }] });
});

test("an item's run is saved with its creation, so that the trace passes", async ({ page }) => {
  const editor = await Editor.open(page);
  await editor.example("Marketplace");
  await editor.tab("Simulate");
  await editor.field("Machine").selectOption({ label: "Order" });
  await editor.button(/^buy/, editor.panel).click();
  await editor.button("Save this run as a trace").click();
  await editor.tab("Properties");
  await expect(editor.panel.getByRole("row").last()).toHaveText(/^listbuy.*Pass/);
});

test("'A only after B' fails with the shortest path when A is reachable without B", async ({ page }) => {
  const editor = await Editor.open(page, escrow);
  await addProperty(editor, "A only after B", "refund", "pay");
  await addProperty(editor, "A only after B", "enter Refunded", "confirm");
  await editor.expectMark(editor.canvas.state("Refunded"), "current");
  await editor.expectMark(editor.canvas.transition("refund"), "counterexample");

  await page.reload();
  await editor.tab("Properties");
  await expect(editor.panel.locator(".verdict")).toHaveText([/Holds on every path/, /Fails/]);
  await expect(editor.field("Shortest counterexample").getByRole("listitem")).toHaveText(["pay", "refund"]);
  await expect(editor.panel).toContainText("not the values of guards");
});

test("a counterexample that loops goes round on the diagram", async ({ page }) => {
  const diagram = "[*] --> Idle\nIdle --> Asked: ask\nAsked --> Held: hold\nHeld --> Asked: resume\nAsked --> Done: answer";
  await page.clock.install();
  const editor = await Editor.open(page, `stateDiagram-v2\n${diagram}`);
  await page.clock.pauseAt(Date.now() + 3_600_000);
  await addProperty(editor, "B always follows A", "ask", "answer");
  await expect(editor.panel).toContainText("can loop for ever without answer");
  for (const state of ["Idle", "Asked", "Held", "Asked", "Held", "Asked"]) {
    await editor.expectMark(editor.canvas.state(state), "current");
    await page.clock.runFor(1000);
  }
  await expect(page.getByRole("group", { name: "Playback" })).toContainText("looping for ever");
  await editor.button("Back to editing").click();
  await expect(editor.canvas.surface.locator("[data-mark]")).toHaveCount(0);
});

test("traces pass or fail as the machine accepts or rejects them", async ({ page }) => {
  const editor = await Editor.open(page, escrow);
  await editor.tab("Properties");
  for (const actions of [["pay", "confirm"], ["pay", "refund", "confirm"]]) {
    for (const label of actions) await editor.field("Next action").selectOption({ label });
    await editor.button("Must accept").click();
  }
  const rows = editor.panel.locator("tbody tr");
  await expect(rows).toHaveText([/Pass/, /confirm is not possible in Refunded.*Fail/]);
  await editor.field("Trace 2 must").selectOption({ label: "reject" });
  await editor.button("Remove trace 1").click();
  await expect(rows).toHaveText([/^payrefundconfirm.*Pass/]);
});
