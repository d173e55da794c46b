// The diagram, the inspector, the JSON and the problems show one machine.
import { expect, test } from "../support/fixtures.ts";
import { Editor, readCase } from "../support/page.ts";

const escrow = readCase("escrow.json");

test("a selection in any view is the selection in the others", async ({ page }) => {
  const editor = await Editor.open(page, readCase("isolated-state.json"));
  const { canvas } = editor;
  for (const [action, target] of [["confirm", "Released"], ["pay", "Funded"]]) {
    await canvas.transition(action).click();
    await expect(editor.field("Action (function)")).toHaveValue(action);
    await expect(editor.field("To").locator(":checked")).toHaveText(target);
  }
  await canvas.state("Funded").click();
  await expect(editor.field("Name")).toHaveValue("Funded");
  await editor.inspect("Transitions out", "refund");
  await expect.poll(() => canvas.selected()).toEqual([expect.stringContaining("refund")]);
  await editor.tab("JSON");
  await expect(editor.code.locator(".cm-revealed").nth(1)).toContainText("Returned");

  await editor.code.getByText('"Confirmed"').first().click();
  await expect.poll(() => canvas.selected()).toEqual([expect.stringContaining("confirm")]);
  await editor.button(/^Error.*Disputed/, editor.problems).click();
  await expect.poll(() => canvas.selected()).toEqual(["State Disputed"]);
  await expect(editor.code.locator(".cm-revealed").nth(1)).toContainText("Disputed");
});

test("the inspector edits all five sections, and references follow a rename", async ({ page }) => {
  const editor = await Editor.open(page, escrow);
  const back = () => editor.button("Overview").click();
  await editor.setName("Contract name", "Sale");
  await editor.inspect("States", "Funded");
  await editor.setName("Name", "Open");
  await expect(editor.panel.getByRole("alert")).toContainText("already called Open");
  // Leaving for the diagram keeps a name that was typed without Enter.
  await editor.field("Name").fill("Paid up");
  await editor.canvas.transition("pay").click();
  await editor.field("Guard").pressSequentially("msg.value == price");
  await editor.field("Allowed until").fill("deadline");
  await editor.inspect("Function and event", "pay");
  await editor.setName("Name", "deposit");
  await editor.field("Payable").check();
  await editor.button("Add caller").click();
  await editor.field("Solidity").fill("buyer");
  await back();
  await editor.inspect("Variables", "price");
  await editor.setName("Name", "cost");
  await editor.field("Initial value").fill("100000000000000000000001");
  await back();
  await editor.inspect("Events", "Paid");
  await editor.setName("Name", "Deposited");
  await editor.button("Add parameter").click();
  await editor.field("Type").fill("uint256");
  await back();
  await editor.button("Add a variable").click();
  await expect(editor.field("Name")).toBeFocused();
  await page.keyboard.type("deadline");
  await page.reload();

  const transition = { action: "deposit", trigger: "Deposited", target: "Paid up" };
  expect(await editor.machine()).toMatchObject({
    contractName: "Sale",
    states: [{ transitions: [{ ...transition, guard: "msg.value == cost", before: "deadline" }] }, {}, {}, {}],
    variables: [{}, {}, { name: "cost", initialValue: "100000000000000000000001" }, { name: "deadline" }],
    functions: [{ name: "deposit", payable: true, callers: ["buyer"] }, {}, {}],
    events: [{ name: "Deposited", parameters: [{ type: "uint256" }] }, "Confirmed", "Returned"],
  });
});

test("broken JSON keeps the last diagram, and no other view can overwrite it", async ({ page }) => {
  const editor = await Editor.open(page, escrow);
  await editor.tab("JSON");
  const frame = await editor.canvas.surface.boundingBox();
  await editor.typeInJson("initialState", 0, " [oops");
  await expect(page.getByText("This is the last valid diagram.")).toBeVisible();
  await expect(editor.problems).toContainText("not valid JSON");
  await expect(editor.code.locator(".cm-lintRange-error, .cm-lintPoint-error")).toHaveCount(1);
  expect(await editor.canvas.surface.boundingBox()).toEqual(frame);
  await editor.canvas.state("Funded").click();
  await page.keyboard.press("Delete");
  await editor.tab("Inspector");
  await expect(editor.panel.getByRole("textbox").first()).toBeDisabled();

  await page.reload();
  await expect(editor.canvas.state("Funded")).toBeVisible();
  await editor.button("Show the error").first().click();
  await expect(editor.code).toContainText('"Open", [oops');
});

test("typing in the JSON, and a later edit elsewhere, leave the picture alone", async ({ page }) => {
  const editor = await Editor.open(page, escrow);
  await editor.canvas.state("Open").waitFor();
  const { Open, Funded, Released, Refunded } = await editor.canvas.places();
  await editor.tab("JSON");
  await editor.typeInJson('"states"', 0, '{"name":"Z","transitions":[{"target":"Open"}]},');
  await editor.typeInJson('"name": "Open"', 2, "ed");
  await editor.canvas.state("Opened").waitFor();
  const kept = { Opened: Open, Funded, Released, Refunded };
  expect(await editor.canvas.places()).toMatchObject(kept);
  await expect(editor.code).not.toContainText("position");

  await editor.tab("Inspector");
  await editor.field("Final: the lifecycle is meant to end here").check();
  await page.reload();
  await editor.canvas.state("Opened").waitFor();
  expect(await editor.canvas.places()).toMatchObject(kept);
});

test("problems are marked everywhere and repaired with one click", async ({ page }) => {
  const editor = await Editor.open(page, readCase("isolated-state.json"));
  await editor.expectMark(editor.canvas.state("Disputed"), "error");
  await editor.button("Remove Disputed", editor.problems).click();
  await expect(editor.canvas.state("Disputed")).toHaveCount(0);
  await expect(editor.problems.getByRole("status")).toHaveText("None");

  await editor.tab("JSON");
  await editor.typeInJson('"initialState"', 2, "n");
  await editor.code.locator(".cm-lintRange-error").first().hover();
  await editor.panel.getByRole("button", { name: "Use Open" }).click();
  await expect(editor.code).toContainText('"initialState": "Open",');

  await page.getByRole("switch", { name: "Paper's rules" }).check();
  await page.reload();
  await expect(editor.problems).toContainText("The graph has no cycle");
});

test("in a large machine the problems are cut short, and a drop-down still has every state", async ({ page }) => {
  const states = Array.from({ length: 56 }, (_, index) => ({ name: `S${index}` }));
  const editor = await Editor.open(page, JSON.stringify({ contractName: "C", initialState: "S0", states }));
  await expect(editor.problems).toContainText("55 errors");
  await expect(editor.problems).toContainText("5 more will show");
  await editor.field("Initial state").focus();
  await page.keyboard.press("End");
  await expect(editor.canvas.state("S55")).toHaveAccessibleName(/initial/);
});

test("one undo stack serves every view, with typing as one step", async ({ page }) => {
  await page.clock.setFixedTime(Date.now()); // No pause can fall between two keystrokes.
  const editor = await Editor.open(page, escrow);
  const { canvas } = editor;
  await canvas.state("Refunded").click();
  await page.keyboard.press("Delete");
  await editor.setName("Contract name", "Sale");
  await editor.tab("JSON");
  await editor.typeInJson("contractName", 2, "Room");
  await expect(editor.draftName).toHaveText("SaleRoom");

  await page.keyboard.press("ControlOrMeta+z");
  await expect(editor.draftName).toHaveText("Sale");
  await canvas.surface.press("ControlOrMeta+z");
  await expect(editor.code).toContainText('"contractName": "Escrow"');
  await editor.button("Undo: Delete").click();
  await expect(canvas.state("Refunded")).toBeVisible();
  await expect(editor.button("Undo")).toBeDisabled();
  for (let step = 0; step < 3; step++) await editor.code.press("ControlOrMeta+Shift+z");
  await expect(editor.draftName).toHaveText("SaleRoom");
  await expect(canvas.state("Refunded")).toHaveCount(0);

  await page.keyboard.press("Tab");
  await expect(editor.code).not.toBeFocused();
});

test("editing, examples and export go on with the server stopped", async ({ page, server }) => {
  const editor = await Editor.open(page);
  await server.stop();
  await editor.example("Voting");
  await editor.tab("JSON");
  await editor.typeInJson("contractName", 2, "Day");
  await editor.tab("Simulate");
  await expect(editor.field("Current state")).toHaveText("Registration");
  expect(await editor.machine()).toMatchObject({ contractName: "BallotDay" });
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
});

test("the page says so when its program cannot be loaded", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("FSM-SCG could not start");
});
