// The gallery of examples.
import { globSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures.ts";
import { Editor } from "../support/page.ts";

const root = join(import.meta.dirname, "../..");

test("the gallery groups every example, and narrows as one types", async ({ page }) => {
  const editor = await Editor.open(page);
  await editor.command("Examples");
  const titles = editor.dialog.locator(".example strong");
  await expect(titles).toHaveCount(globSync("examples/*/machine.json", { cwd: root }).length);
  await expect(editor.dialog.getByRole("heading", { level: 3 })).toContainText(["Finance", "Payments", "Tokens"]);

  const search = editor.dialog.getByRole("searchbox");
  await expect(search).toBeFocused();
  await search.fill("zeppelins");
  await expect(editor.dialog.getByRole("status")).toContainText("No example matches");
  await search.fill("auction dut");
  await expect(titles).toHaveText(["Dutch auction"]);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await expect(editor.draftName).toHaveText("DutchAuction");
});
