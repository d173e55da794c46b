// axe on every tab and dialog, in both themes and at both widths.
import { audit } from "../support/audit.ts";
import { expect, test } from "../support/fixtures.ts";
import { Editor, PHONE, readCase } from "../support/page.ts";

const faulty = {
  ...JSON.parse(readCase("isolated-state.json")),
  events: ["Paid", "Confirmed", "Returned", "Unused"],
  properties: [{ kind: "canFinish" }, { kind: "onlyAfter", a: { action: "refund" }, b: { action: "confirm" } }],
  traces: [true, false].map((accept) => ({ actions: ["pay", "confirm"], accept })),
};

for (const viewport of [{ width: 1440, height: 900 }, PHONE]) {
  test.describe(`at ${viewport.width} pixels`, () => {
    test.use({ viewport });

    test("the tabs have no serious violation", async ({ page }) => {
      const editor = await Editor.open(page, JSON.stringify(faulty, null, 2));
      await expect(editor.problems).toContainText("1 warning");
      await audit(page, "diagram");
      for (const tab of ["Contract", "JSON", "Simulate", "Inspector"]) {
        await editor.tab(tab);
        await audit(page, tab);
      }
      for (const [list, name] of [["States", "Funded"], ["Transitions out", "refund"], ["Function and event", "refund"]]) {
        await editor.inspect(list, name);
        await audit(page, list);
      }
      await editor.tab("Properties");
      await audit(page, "Properties");
      await editor.button("Play on the diagram").click();
      await editor.expectMark(editor.canvas.state("Refunded"), "current");
      await audit(page, "counterexample");
      await editor.tab("JSON");
      await editor.code.press("ControlOrMeta+Home");
      await page.keyboard.type("{");
      await editor.tab("Inspector");
      await audit(page, "broken");
      await editor.pane("Generate");
      await audit(page, "Generate");
    });

    test("a printed contract, its edit and the typed forms have no serious violation", async ({ page }) => {
      const editor = await Editor.open(page, readCase("typed-market.json"));
      await editor.tab("Inspector");
      await editor.inspect("Items", "Order");
      await audit(page, "item");
      await editor.button("Overview").click();
      await editor.inspect("Functions", "buy");
      await editor.button("Revert strings and overrides").click();
      await audit(page, "function");
      await editor.tab("Contract");
      await expect(editor.panel).toContainText("Checked with", { timeout: 60_000 });
      await audit(page, "printed");
      await editor.panel.getByRole("textbox").press("ControlOrMeta+Home");
      await page.keyboard.insertText("/* Mine. */ ");
      await audit(page, "detached");
      await editor.button("Print again…").click();
      await editor.dialog.waitFor();
      await audit(page, "reprint");
    });

    test("the menu and dialogs have no serious violation", async ({ page }) => {
      const editor = await Editor.open(page);
      await editor.tab("Inspector");
      await editor.setName("Contract name", "Changed");
      await editor.draftName.click();
      await audit(page, "menu");
      await page.keyboard.press("Escape");
      const dialogs = [
        ...(["Examples", "Import", "Export"] as const).map((name) => [name, () => editor.command(name)] as const),
        ...["Rename", "History", "Delete"].map((name) => [name, () => editor.draftsMenu(name)] as const),
      ];
      for (const [name, open] of dialogs) {
        await open();
        await editor.dialog.waitFor();
        await audit(page, name);
        await page.keyboard.press("Escape");
      }
    });
  });
}

test("the chosen theme outlasts a reload", async ({ page }) => {
  const editor = await Editor.open(page);
  await editor.button("Use the dark theme").click();
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});
