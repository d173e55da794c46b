// A run as a short link and as a file, honest and forged, with the real solc and Slither.
import { deflateSync } from "node:zlib";
import type { APIRequestContext } from "@playwright/test";
import { audit } from "../support/audit.ts";
import { escrow, fenced, Generating, swap } from "../support/generation.ts";
import { coursePage, onLan, staticHost } from "../support/hosts.ts";
import { PHONE, readCase } from "../support/page.ts";
import { expect, markup, scan, Sharer, test } from "../support/sharing.ts";

test.use({ launchOptions: onLan });

interface Bundle {
  generation: { steps: Record<string, unknown>[] };
}

async function post(request: APIRequestContext, data: Bundle): Promise<string> {
  const response = await request.post("api/links", { data });
  await expect(response).toBeOK();
  return `./?g=${(await response.json()).id}`;
}

/** The saved run, with some of its last step replaced. */
function forge(saved: string, change: object): Bundle {
  const bundle = JSON.parse(saved) as Bundle;
  Object.assign(bundle.generation.steps.at(-1) ?? {}, change);
  return bundle;
}

/** Keys whose values are words of the format, or are read as code. */
const NOT_TEXT = /^(step|status|result|purpose|role|method|rules|impact|confidence|body|kind|pays|fsm|compiled)$/;

/** Markup after every text in a record. In a source or a machine, it is in a comment. */
function withMarkup(value: unknown, key = ""): unknown {
  if (NOT_TEXT.test(key)) return value;
  if (typeof value === "string") return `${value} /* ${markup(key)} */`;
  if (Array.isArray(value)) return value.map((it) => withMarkup(it, key));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, it]) => [key, withMarkup(it, key)]));
}

test("a run is shared, checked again, forked, saved, forged and deleted", async ({ page, model, request, freshBrowser }) => {
  test.slow();
  const [author, app] = [new Sharer(page), new Generating(page)];
  model.reply(readCase("escrow.json"), fenced(escrow.reentrant), fenced(escrow.clean));
  await app.open({ verify: true });
  await app.generate();
  await expect(app.result).toContainText("Obeys the machine", { timeout: 90_000 });

  await author.openShare();
  await expect(author.dialog).toContainText("each prompt and reply");
  await expect(author.dialog).toContainText("This address works only on this computer");
  const link = await author.shortLink();
  await author.dialog.getByLabel("Opens at").selectOption("Step 2: Write the contract");
  const [atStep, snippet] = [await author.value("Link"), await author.value("Embed")];
  await audit(page, "share-run");
  await author.button("QR code").click();
  expect(await scan(page)).toBe(`${link}#step=2`);
  const file = await author.download(author.button("Save as a file"));
  expect(file.name).toBe("Escrow.fsm-scg.json");
  const saved = file.bytes.toString();

  const reader = await freshBrowser();
  const read = new Generating(reader.page);

  await test.step("a fresh browser shows the run at that step, checks it and forks it", async () => {
    await reader.page.goto(atStep);
    await expect(reader.page.getByRole("dialog", { name: "Write the contract" })).toContainText("reentrancy-eth");
    await reader.page.keyboard.press("Escape");
    await expect(reader.notices).toContainText("checked again here");
    await expect(read.steps).toHaveText([/Draft the machine/, /1 High/, /no findings. Obeys/]);
    await expect(read.result.locator(".success")).toContainText("Obeys the machine");
    await audit(reader.page, "shared-run");
    expect(await reader.drafts()).toEqual([]);
    await reader.button("Fork into a draft").click();
    await expect(reader.page).toHaveURL("./");
    expect(await reader.drafts()).toEqual(["Escrow"]);
    expect(model.requests).toHaveLength(3);
  });

  await test.step("another site frames the embed", async () => {
    using course = await coursePage(snippet);
    await reader.page.goto(course.url);
    const frame = reader.page.frameLocator("iframe");
    await expect(frame.getByRole("tabpanel")).toContainText("Revision 1. 2 findings: 1 High");
    await frame.getByRole("tab", { name: "Diagram" }).click();
    await frame.getByRole("listbox").dblclick({ position: { x: 20, y: 20 } });
    await expect(frame.getByRole("option", { name: /^State/ })).toHaveCount(4);
  });

  await test.step("a forged verdict stays a claim in a fork, and is exposed", async () => {
    await reader.page.route("**/api/analyze", (route) => route.abort());
    await reader.page.goto(await post(request, forge(saved, { source: escrow.unguarded })));
    await expect(reader.notices).toContainText("could not be checked");
    await reader.button("Fork into a draft").click();
    await reader.page.reload();
    await expect(read.result).toContainText("Recorded, not checked here");
    await expect(read.timeline.locator(".result .success")).toHaveCount(0);
    await expect(reader.notices).toContainText("could not be checked");
    await reader.page.unrouteAll();
    await reader.button("Try again", reader.notices).click();
    const alert = reader.notices.getByRole("alert");
    await expect(alert).toContainText(/recorded as “Obeys the machine”, but checked here it is .*“Breaks the machine/);
    await expect(alert).toContainText("The bytecode that came with revision 2 is not what its source compiles to");
    await expect(reader.notices).not.toContainText("the sender's claim");
    await reader.page.setViewportSize(PHONE);
    await audit(reader.page, "forged");
    await reader.page.setViewportSize({ width: 1440, height: 900 });
  });

  await test.step("markup in every text stays text", async () => {
    await reader.page.route("**/api/analyze", (route) => route.abort());
    const address = await post(request, withMarkup(JSON.parse(swap(saved, '"draft":{', '"draft":{"named":true,'))) as Bundle);
    await reader.page.goto(`${address}#step=2`);
    await expect(reader.page.locator(".contract-report")).toContainText(markup("detector"));
    await expect(reader.dialog).toContainText(markup("model"));
    await expect(reader.page).toHaveTitle(/img src=x/);
    await expect(reader.page.locator(".injected")).toHaveCount(0);
    await reader.page.goto(`${address}&embed`);
    await reader.page.getByRole("tab", { name: "About" }).click();
    await expect(reader.panel).toContainText(markup("requirement"));
    await expect(reader.page.locator(".injected")).toHaveCount(0);
    await audit(reader.page, "embed");
  });

  await test.step("on a static host the file opens, and its contract runs as recorded", async () => {
    using host = await staticHost(test.info().outputPath("site"));
    await reader.page.goto(host.url);
    await reader.drop(file.name, `\ufeff${JSON.stringify(JSON.parse(saved), null, 2).replaceAll("\n", "\r\n")}`);
    await expect(reader.notices).toContainText("Checking them needs a server");
    await reader.tab("Run");
    await expect(reader.panel).toContainText("the bytecode that was recorded");
    await reader.deploy();
    await reader.take("pay");
    await expect(reader.state).toHaveText("Funded");
    await reader.verify();
    await expect(reader.panel).toContainText("No violation found in the recorded bytecode");
    await audit(reader.page, "static-host");

    const compiled = deflateSync("not what a compiler says").toString("base64url");
    await reader.drop("broken.json", JSON.stringify(forge(saved, { compiled, source: swap(escrow.clean, "MIT", "ISC") })));
    await expect(reader.panel).toContainText("The contract cannot be run");
  });

  await test.step("the author deletes it, also after a reload", async () => {
    await page.reload();
    await author.openShare();
    await author.button("Delete the link to Escrow").click();
    await author.button("Delete for everyone").click();
    await expect(author.dialog).not.toContainText("My short links");
    await reader.page.goto(link);
    await expect(reader.notices).toContainText(/cannot be opened.*deleted/);
  });
});
