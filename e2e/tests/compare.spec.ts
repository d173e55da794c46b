// Two methods on one requirement, with a scripted model and the real solc and Slither.
import type { Locator, Page } from "@playwright/test";
import { Classroom, MARKUP } from "../support/classroom.ts";
import { expect, test } from "../support/fixtures.ts";
import { escrow, fenced, Generating } from "../support/generation.ts";
import { readCase } from "../support/page.ts";

const requirement = `A buyer pays, then confirms, or the seller refunds. ${MARKUP}`;

async function begin(page: Page): Promise<Classroom> {
  const room = await Classroom.visit(page);
  await room.choose("Compare methods");
  await room.dialog.getByLabel("Requirement for both").fill(" ");
  await room.button("Run both").click();
  await expect(room.dialog).toContainText("Describe the contract first.");
  await room.dialog.getByLabel("Requirement for both").fill(requirement);
  await room.dialog.getByLabel("Second method").selectOption("fsm-scg");
  await room.button("Run both").click();
  return room;
}

function cells(page: Page, name: string): Locator {
  const header = page.getByRole("rowheader", { name, exact: true });
  return page.getByRole("row").filter({ has: header }).getByRole("cell");
}

test("both methods run, outlast a reload, and either becomes a draft", async ({ page, model }) => {
  model.hold("```solidity\ncontract Half");
  model.reply(fenced(`// ${MARKUP}\n${escrow.reentrant}`), readCase("escrow.json"), fenced(escrow.clean));
  const room = await begin(page);
  const [left, right] = ["Left run: direct", "Right run: fsm-scg"].map((name) => page.getByRole("region", { name }));
  await expect(left).toContainText("contract Half");
  await expect(cells(page, "Verdict")).toHaveText([/Write the contract/, "Waiting for its turn"]);

  await page.reload();
  await expect(cells(page, "Verdict")).toHaveText([/1 High/, "Compiles, complete, and no findings"]);
  await expect(cells(page, "Findings")).toHaveText([/^1 High/, "0 High, 0 Medium, 0 Low"]);
  await expect(cells(page, "Model calls")).toHaveText(["1", "2"]);
  await expect(cells(page, "Model time")).toHaveText([/^\d+\.\d s$/, /^\d+\.\d s$/]);
  await expect(cells(page, "Tokens")).toHaveText(["Not reported", "Not reported"]);
  await expect(cells(page, "Obeys its machine")).toHaveText(["This method has none", "Not verified"]);
  await expect(left).toContainText("The receiver can call back in");
  await expect(left).toContainText(MARKUP);
  await expect(right.getByRole("option", { name: /^State Funded/ })).toBeVisible();
  expect(model.requests.map((it) => it.prompt.includes(requirement))).toEqual([true, true, true, true]);
  await right.getByRole("textbox").scrollIntoViewIfNeeded();
  await room.audit("compare");

  await room.button("Take into a draft", right).click();
  await expect(room.draftName).toHaveText("Escrow");
  await expect(new Generating(page).result).toContainText("Compiles, complete, and no findings");
  await room.draftsMenu(/direct against fsm-scg/);
  await room.choose("Compare methods");
  await expect(cells(page, "Model calls")).toHaveText(["1", "2"]);
});

test("a stop halts both, a failure halts only its own side, and each can be resumed", async ({ page, model }) => {
  model.hold("Well");
  model.failAfter("Here", "The model fell over");
  model.reply(readCase("escrow.json"), fenced(escrow.clean), fenced(escrow.clean));
  const room = await begin(page);
  await expect(cells(page, "Verdict").first()).toContainText("4 characters");
  await room.button("Stop", room.dialog).click();
  await expect(cells(page, "Verdict")).toHaveText([/^Stopped/, "Not finished"]);
  await room.button("Resume", room.dialog).click();
  await expect(cells(page, "Verdict")).toHaveText([/fell over/, /no findings/]);
  await expect(cells(page, "Findings").first()).toHaveText("Not analysed");
  await room.button("Resume", room.dialog).click();
  await expect(cells(page, "Verdict")).toHaveText([/no findings/, /no findings/]);
});
