// The Contract tab's printed contract: it follows the machine, and edits of it lose nothing.
import type { Locator, Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { escrow, fenced, Generating } from "../support/generation.ts";
import { Editor, readCase } from "../support/page.ts";

interface Machine {
  functions: { name: string; body?: string }[];
}

class Contract {
  readonly editor: Editor;
  readonly view: Generating;
  readonly holes: Locator;
  readonly revealed: Locator;

  constructor(editor: Editor) {
    this.editor = editor;
    this.view = new Generating(editor.page);
    this.holes = editor.page.getByRole("list", { name: "Holes" }).getByRole("listitem");
    this.revealed = this.view.source.locator(".cm-revealed");
  }

  static async open(page: Page, name: string): Promise<Contract> {
    const editor = await Editor.open(page, readCase(name));
    await editor.tab("Contract");
    return new Contract(editor);
  }

  /** The editor draws only the lines in view, so this scrolls down until the line is there. */
  async click(text: string): Promise<void> {
    const line = this.view.source.locator(".cm-line", { hasText: text }).first();
    await this.view.source.press("Control+Home");
    await expect(async () => {
      if ((await line.count()) === 0) await this.view.source.press("PageDown");
      await line.click({ timeout: 2000 });
    }).toPass({ intervals: [50] });
    await this.editor.page.keyboard.press("End");
  }

  async typeAfter(line: string, text: string): Promise<void> {
    await this.click(line);
    await this.editor.page.keyboard.type(text);
  }

  async text(): Promise<string> {
    return (await this.view.download()).text;
  }

  async body(name: string): Promise<string | undefined> {
    return ((await this.editor.machine()) as Machine).functions.find((it) => it.name === name)?.body;
  }
}

test("the contract follows the machine without a server, and holes are filled in place", async ({ page }) => {
  await page.route("**/api/**", (route) => route.abort());
  const contract = await Contract.open(page, "escrow.json");
  const { editor, view, holes } = contract;
  await expect(holes).toHaveCount(6);
  await expect(view.verdict).toContainText("Compiling needs the server");

  await holes.first().getByRole("button", { name: "Inspect" }).click();
  await editor.field("Guard").fill("msg.value == price");
  await editor.inspect("Function and event", "pay");
  await editor.field("Payable").check();
  await editor.panel.getByLabel("Needs no body").check();
  await editor.tab("Contract");
  await expect(holes).toHaveCount(4);
  expect(await contract.text()).toContain("if (msg.value != price) revert ConditionNotMet(");

  await contract.typeAfter('revert("Unfinished: refund");', "\npayable(buyer).transfer(price);");
  await expect(holes).toHaveCount(3);
  await view.verdict.focus();
  expect(await contract.text()).toMatch(/emit Returned\(\);\s+payable\(buyer\).transfer\(price\);\s+}/);
  expect(await contract.body("refund")).toBe("payable(buyer).transfer(price);");
});

test("a selection and its code lead to each other", async ({ page }) => {
  const contract = await Contract.open(page, "typed-market.json");
  const { editor, revealed } = contract;
  await editor.tab("Inspector");
  await editor.inspect("States", "Listed");
  await editor.inspect("Transitions out", "buy");
  await editor.tab("Contract");
  await expect(revealed.filter({ hasText: "order.state = OrderState.Paid;" })).toBeInViewport();
  await expect(revealed.filter({ hasText: "emit Bought();" })).toHaveCount(1);

  await contract.click("state = State.Paused;");
  await expect(revealed.filter({ hasText: "emit Stopped();" })).toHaveCount(1);
  await editor.tab("Inspector");
  await expect(editor.field("Action (function)")).toHaveValue("pause");
});

test("an edit of a body goes into the machine, is checked, and can be undone", async ({ page }) => {
  const contract = await Contract.open(page, "typed-market.json");
  const { editor, view } = contract;
  await expect(view.verdict).toContainText("no serious finding is open", { timeout: 60_000 });
  await view.button("Accept…").first().click();
  await page.getByLabel("Reason").fill("A day is long enough");
  await view.button("Accept").click();
  await expect(view.verdict).toContainText("1 accepted");

  await contract.click("emit Stopped();");
  await page.keyboard.press("Enter");
  await page.keyboard.insertText("strat = 1;");
  await expect(view.verdict).toContainText("Undeclared identifier", { timeout: 60_000 });
  await expect(view.source.locator(".cm-lintRange-error")).toHaveText("strat");
  expect(await contract.body("pause")).toBe("strat = 1;");
  await editor.button(/^Undo/).click();
  expect(await contract.body("pause")).toBe("");
  expect(await contract.text()).not.toContain("strat");
});

test("any other edit detaches the source, which is kept until its diff is accepted", async ({ page }) => {
  const contract = await Contract.open(page, "typed-market.json");
  const { editor, view } = contract;
  await contract.typeAfter("contract Market {", " // mine");
  await expect(editor.panel).toContainText("Edited by hand");
  await editor.tab("Inspector");
  await editor.setName("Contract name", "Bazaar");
  await page.reload();
  await editor.tab("Contract");
  expect(await contract.text()).toContain("contract Market { // mine");

  await view.button("Print again…").click();
  await expect(editor.dialog.locator(".cm-deletedChunk").last()).toContainText("// mine");
  await view.button("Keep mine").click();
  expect(await contract.text()).toContain("// mine");
  await view.button("Print again…").click();
  await view.button("Print over it").click();
  await expect(editor.panel).toContainText("Follows the machine");
  expect(await contract.text()).toContain("contract Bazaar {\n");
});

test("a model's contract is shown first, with the printed one beside it", async ({ page, model }) => {
  const view = new Generating(page);
  model.reply(readCase("escrow.json"), fenced(escrow.clean));
  await view.open({ method: "fsm-scg" });
  await view.generate();
  await expect(view.verdict).toContainText("Compiles, complete", { timeout: 60_000 });
  await page.getByLabel("Contract to show").selectOption("Printed");
  await expect(view.verdict).toContainText("Incomplete: 6 holes");
  await page.getByLabel("Contract to show").selectOption("Generated");
  expect((await view.download()).text.trim()).toBe(escrow.clean.trim());
});

test("the inspector's typed keys reach the contract", async ({ page }) => {
  const contract = await Contract.open(page, "typed-market.json");
  const { editor } = contract;
  const overview = editor.button("Overview");
  await editor.tab("Inspector");
  await editor.button("Enums and errors").click();
  await editor.button("Add enum").click();
  await editor.field("Enum name").fill("Size");
  await editor.button("Add member").click();
  await editor.panel.getByRole("group", { name: "Members" }).getByRole("textbox").fill("Small");
  await editor.button("Add error").click();
  await editor.field("Error name").fill("SoldOut");
  await editor.inspect("Items", "Order");
  await editor.field("Mapping's name").fill("book");
  await overview.click();
  await editor.inspect("Variables", "fee");
  await editor.panel.getByLabel("Private").check();
  await overview.click();
  await editor.inspect("Functions", "pause");
  await editor.button("Revert strings and overrides").click();
  await editor.field("Message for other callers").fill("Not you");
  await editor.field("Message for the wrong state").fill("Not now");
  await editor.tab("Contract");
  const text = await contract.text();
  const parts = ["enum Size {\n        Small", "error SoldOut();", "public book;", "private immutable fee"];
  for (const part of [...parts, 'revert("Not you")', 'revert("Not now")']) expect(text).toContain(part);
});
