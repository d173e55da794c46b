// The lessons and the presenter.
import { Classroom, MARKUP } from "../support/classroom.ts";
import { escrow, fenced, Generating } from "../support/generation.ts";
import { onLan, staticHost } from "../support/hosts.ts";
import { PHONE, readCase } from "../support/page.ts";
import { expect, test } from "../support/sharing.ts";

test.use({ launchOptions: onLan });

const hosted = test.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  baseURL: async ({}, use, info) => {
    using host = await staticHost(info.outputPath("site"));
    await use(host.url);
  },
});

test.describe("on a static host", () => {
  hosted("a lesson is found, fetched when asked for, and stepped through by keys", async ({ page }) => {
    const fetched: string[] = [];
    page.on("request", (request) => fetched.push(...(/lessons\/(.*)\.json/.exec(request.url())?.slice(1) ?? [])));
    const room = await Classroom.visit(page);
    expect(fetched).toEqual([]);
    await room.choose("Lessons");
    await expect(room.dialog.getByRole("link")).toHaveCount(4);
    await room.audit("lessons");
    await room.dialog.getByRole("link", { name: /An unreachable state/ }).click();
    await expect(room.heading).toHaveText("The requirement");
    expect(fetched).toEqual(["index", "unreachable-state"]);
    await expect(room.dialog).toContainText("model-written in advance for a lesson. No model ran.");
    await expect(room.words).toHaveCSS("font-size", /^2\d/);
    await room.audit("lesson-opening");

    // The outcome waits for the replay, and a press ends the replay before it moves on.
    await room.replayAt("Slow");
    await page.keyboard.press("ArrowRight");
    await expect(room.listing).toContainText("contractName");
    await expect(room.words.getByText("is unreachable")).toBeHidden();
    await page.keyboard.press("PageDown");
    await expect(room.words.getByText("is unreachable")).toBeVisible();
    await expect(room.words).toContainText("Scripted reply; no model ran");
    await room.expectMark(room.dialog.getByRole("option", { name: /^State Disputed/ }), "error");
    await room.audit("lesson-machine");

    await room.replayAt("No");
    await room.dialog.getByRole("listbox").focus();
    await page.keyboard.press("ArrowRight");
    await room.expectMark(room.dialog.getByRole("option", { name: "Transition dispute:" }), "added");
    await expect(page).toHaveURL(/#lesson=unreachable-state&step=2$/);
    await page.reload();
    await expect(room.heading).toHaveText("Repair the machine");
    await page.keyboard.press("End");
    await expect(room.words).toContainText("no findings. Obeys the machine");
    await page.keyboard.press("ArrowLeft");
    await expect(room.heading).toHaveText("Write the contract");
    await page.keyboard.press("Escape");
    await expect(page).not.toHaveURL(/lesson/);
    await expect(room.draftName).toHaveText("Escrow");
  });

  hosted("each address shows its own lesson, with the fault in plain words", async ({ page }) => {
    const room = await Classroom.visit(page, "./#lesson=compile-repair&step=2");
    await expect(room.words).toContainText("Data location must be");
    await expect(room.words).toContainText("Security not analysed");
    await page.goto("./#lesson=reentrancy&step=2");
    await expect(room.words).toContainText("The receiver can call back in during the payment");
    await expect(room.dialog.locator(".cm-revealed").first()).toContainText("function refund");
    await room.audit("lesson-finding");
    await page.goto("./#lesson=reentrancy&step=3");
    await expect(room.dialog.locator(".cm-deletedChunk").filter({ hasText: /\w/ })).toHaveCount(1);
    await page.goto("./#lesson=no-such");
    await expect(room.dialog.getByRole("alert")).toHaveText("There is no lesson at that address.");
    await expect(room.dialog.getByRole("link")).toHaveCount(4);
  });

  hosted("the contract that Slither passes takes a vote after the close, on the chain in the page", async ({ page }) => {
    const room = await Classroom.visit(page, "./#lesson=broken-machine&step=2");
    await expect(room.words).toContainText("No findings");
    await expect(room.words).toContainText("vote succeeds in Closed");
    await room.audit("lesson-violation");
    await room.button("Try it").click();
    await room.deploy();
    await room.take("open");
    await room.take("close");
    await expect(room.state).toHaveText("Closed");
    await room.field("Function").selectOption({ label: "vote(inFavour)" });
    await room.button("Call").click();
    await expect(room.history).toContainText("vote succeeds in Closed");
    await page.reload();
    const { timeline } = new Generating(page);
    await expect(timeline).toContainText("No model ran.");
    await expect(timeline.locator(".cost")).toHaveText(Array<string>(3).fill("Scripted reply; no model ran"));
  });

  hosted("on a phone, buttons step through a lesson and a reply plays to its end", async ({ page }) => {
    await page.setViewportSize(PHONE);
    const room = await Classroom.visit(page);
    await room.choose("Lessons");
    await room.dialog.getByRole("link", { name: /A compile repair/ }).click();
    await room.button("Next").click();
    await expect(room.words.getByText("passes its checks")).toBeVisible();
    await room.button("Back").click();
    await expect(room.heading).toHaveText("The requirement");
  });
});

test("one's own run is presented with its model and its failure, and markup stays text", async ({ page, model }) => {
  const app = new Generating(page);
  const machine = readCase("escrow.json").replace("the buyer sends the price", JSON.stringify(MARKUP).slice(1, -1));
  model.reply(machine, fenced(`// ${MARKUP}\n${escrow.reentrant}`));
  model.failAfter("Here", MARKUP);
  await app.open();
  const room = new Classroom(page);
  await room.choose("Present this run");
  await expect(page.getByRole("status", { name: "Messages" })).toContainText("no run to present");
  await app.generate(MARKUP);
  await app.button("Retry this step").waitFor();
  await expect(app.verdict).toContainText("Update storage first, and pay last.");

  await app.button("Present this run").click();
  await expect(room.words).toContainText(MARKUP);
  await expect(room.dialog).toContainText("Recorded replies of scripted. Recorded results of solc");
  await room.replayAt("No");
  for (const said of ["passes its checks", "reentrancy-eth", MARKUP, "not an audit"]) {
    await page.keyboard.press("ArrowRight");
    await expect(room.words).toContainText(said);
    await expect(page.locator(".injected")).toHaveCount(0);
  }
  await expect(room.button("Next")).toBeDisabled();
  await expect(room.button("Try it")).toHaveCount(0);
});

test("a lesson that is shared on is presented from its link, and still as a script", async ({ page, freshBrowser }) => {
  const teacher = await Classroom.visit(page, "./#lesson=reentrancy&step=4");
  await teacher.button("Try it").click();
  await teacher.openShare();
  const reader = await Classroom.visit((await freshBrowser()).page, await teacher.shortLink());
  await expect(reader.notices).toContainText("checked again here");
  await reader.choose("Present this run");
  await expect(reader.dialog).toContainText("No model ran.");
  await reader.replayAt("No");
  await reader.page.keyboard.press("End");
  await reader.button("Back").click();
  await expect(reader.words).toContainText("Security repairScripted reply; no model ran");
  await expect(reader.words).toContainText("Obeys the machine");
});
