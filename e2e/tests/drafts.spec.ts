// Work is saved in the browser, and nothing overwrites it.
import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures.ts";
import { Editor, readCase } from "../support/page.ts";

async function fillStorage(page: Page): Promise<void> {
  await page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`filler-${size}`, "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
}

test("an edited draft outlives an example, an import and a new draft", async ({ page }) => {
  const editor = await Editor.open(page);
  await editor.example("Token");
  await editor.example("Voting");
  await page.reload();
  await expect(editor.draftName).toHaveText("Ballot");
  expect(await editor.drafts()).toEqual([]);

  await editor.setName("Contract name", "Mine");
  await editor.example("Voting");
  await editor.importFile("escrow.json", readCase("escrow.json"));
  await expect(editor.draftName).toHaveText("Escrow");
  await editor.command("New");
  expect(await editor.drafts()).toEqual(["Escrow", "Mine"]);
  await editor.draftsMenu(/^Mine/);
  await expect(editor.canvas.state("Registration")).toBeVisible();
});

test("a reload before the autosave's timer loses nothing", async ({ page }) => {
  const editor = await Editor.open(page);
  await page.evaluate(() => Object.assign(window, { setTimeout: () => 0 }));
  await editor.field("Description").fill("Last words");
  await expect(page.getByText("Saving…")).toBeVisible();
  await page.reload();
  await expect(editor.field("Description")).toHaveValue("Last words");
});

test("a draft is renamed, duplicated, restored from its history and deleted", async ({ page }) => {
  const editor = await Editor.open(page, readCase("escrow.json"));
  await editor.draftsMenu("Rename");
  await expect(editor.dialog.getByLabel("Name")).toBeFocused();
  await page.keyboard.type("First\n");
  await editor.setName("Contract name", "Changed");
  await editor.draftsMenu("Duplicate");
  await expect(editor.draftName).toHaveText("First (copy)");
  await editor.draftsMenu("Delete");
  await editor.button("Delete", editor.dialog).click();
  await page.reload();
  expect(await editor.drafts()).toEqual(["First"]);

  for (const restored of ["Escrow", "Changed"]) {
    await editor.draftsMenu("History");
    await editor.button("Restore").click();
    await expect(editor.field("Contract name")).toHaveValue(restored);
  }

  await editor.draftsMenu("Delete");
  await editor.dialog.waitFor();
  await editor.paste(readCase("self-loops.json"));
  await expect(editor.dialog).toBeHidden();
});

test("restoring a version keeps each requirement with its own machine", async ({ page }) => {
  const editor = await Editor.open(page, readCase("escrow.json"));
  const requirement = page.getByRole("textbox", { name: "Requirement" });
  await requirement.fill("Later words");
  await editor.setName("Contract name", "Changed");
  for (const [name, words] of [["Escrow", ""], ["Changed", "Later words"]]) {
    await editor.draftsMenu("History");
    await editor.button("Restore").click();
    await expect(editor.field("Contract name")).toHaveValue(name);
    await expect(requirement).toHaveValue(words);
  }
});

test("a draft deleted in another tab is reported, and can be kept", async ({ page, context }) => {
  const first = await Editor.open(page, readCase("self-loops.json"));
  const second = await Editor.open(await context.newPage());
  await first.draftsMenu("Delete");
  await first.button("Delete", first.dialog).click();
  await expect(second.page.getByText("Not saved")).toBeVisible();
  await second.button("Keep it").click();
  await second.page.reload();
  expect(await second.drafts()).toEqual(["Auction"]);
});

test("two tabs on one draft both keep their work", async ({ page, context }) => {
  const first = await Editor.open(page, readCase("escrow.json"));
  const second = await Editor.open(await context.newPage());
  await first.field("Description").fill("seen by both");
  await second.button("Load the changes").click();
  await expect(second.field("Description")).toHaveValue("seen by both");

  await first.field("Description").fill("from the first");
  await expect(second.page.getByText("changed in another tab")).toBeVisible();
  await second.field("Description").fill("from the second");
  await expect(second.draftName).toHaveText("Escrow (second tab)");
  for (const [editor, words] of [[first, "from the first"], [second, "from the second"]] as const) {
    await editor.page.reload();
    await expect(editor.field("Description")).toHaveValue(words);
  }
  expect(await first.drafts()).toEqual(["Escrow (second tab)", "Escrow"]);
});

test("a full store is reported, and the work is stored once there is room", async ({ page }) => {
  const editor = await Editor.open(page);
  await fillStorage(page);
  await editor.setName("Contract name", "Squeezed");
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await editor.example("Token");
  await page.evaluate(() => localStorage.clear());
  await page.keyboard.press("ControlOrMeta+s");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.reload();
  expect(await editor.drafts()).toEqual(["Squeezed"]);
});

test("a blocked store is reported, and the downloaded work opens elsewhere", async ({ page, context }) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  });
  const editor = await Editor.open(page);
  await editor.setName("Contract name", "One");
  await editor.example("Token");
  await editor.setName("Contract name", "Two");
  await expect(page.getByRole("alert")).toContainText("blocks storage");
  const { name, bytes } = await editor.download(editor.button("Download my work"));

  const elsewhere = await Editor.open(await context.newPage());
  await elsewhere.importFile(name, bytes);
  await expect(elsewhere.draftName).toHaveText("Two");
  expect((await elsewhere.drafts()).sort()).toEqual(["One", "Two"]);
});

test("a record that cannot be read is reported and kept", async ({ page }) => {
  const editor = await Editor.open(page);
  const [key, record] = ["fsm-scg.draft.a.b", '{"fsmScgDrafts":1,"content":{"text":"cut o'];
  await page.evaluate(([key, record]) => localStorage.setItem(key, record), [key, record]);
  await editor.setName("Contract name", "Other");
  await page.reload();
  await expect(page.getByText("A stored draft cannot be read: it is damaged")).toBeVisible();
  expect((await editor.download(editor.button("Download it"))).bytes.toString()).toBe(record);
  expect(await page.evaluate((key) => localStorage.getItem(key), key)).toBe(record);
});
