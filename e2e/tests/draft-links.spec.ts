// Links that carry a draft, on a static host over plain HTTP: no server, and no clipboard API.
import { audit } from "../support/audit.ts";
import { coursePage, onLan, staticHost } from "../support/hosts.ts";
import { readCase } from "../support/page.ts";
import { expect, markup, scan, Sharer, test } from "../support/sharing.ts";

test.use({ launchOptions: onLan, baseURL: undefined });

test("a draft's link opens in a fresh browser, and takes the place of no draft", async ({ page, freshBrowser }) => {
  using host = await staticHost(test.info().outputPath("site"));
  const author = new Sharer(page);
  await page.goto(host.url);
  await expect(page.getByText("No server can be reached")).toBeVisible();
  await author.paste(readCase("awkward-names.json"));
  await author.requirement.fill(markup("Pay 托管 🤝"));
  await author.rename(markup("Awkward"));
  const awkward = await author.draftLink();
  await author.paste(readCase("escrow.json"));
  await expect(author.draftName).toHaveText("Escrow");

  await author.openShare();
  const [escrow, snippet] = [await author.value("Link"), await author.value("Embed")];
  expect(escrow).toContain(`${host.url}#draft=1.`);
  await expect(author.dialog).toContainText("Anyone who has the link or the file can read");
  await expect(author.dialog).not.toContainText("only on this computer");
  await expect(author.button("Create a short link")).toBeDisabled();
  await author.button("QR code").click();
  expect(await scan(page)).toBe(escrow);
  await audit(page, "share-draft");

  await test.step("it is copied with no clipboard API", async () => {
    expect(await page.evaluate(() => navigator.clipboard)).toBeUndefined();
    await author.button("Copy").first().click();
    await author.button("Copied").waitFor();
    await page.keyboard.press("Escape");
    await author.requirement.press("ControlOrMeta+V");
    await expect(author.requirement).toHaveValue(escrow);
  });

  const reader = await freshBrowser();
  await reader.page.goto(host.url);
  await reader.requirement.fill("My own work");
  await reader.rename("Mine");

  await test.step("two links in one tab each show their own content", async () => {
    await reader.page.goto(awkward);
    await expect(reader.draftName).toHaveText(markup("Awkward"));
    await expect(reader.requirement).toHaveValue(markup("Pay 托管 🤝"));
    expect(await reader.machine()).toMatchObject(JSON.parse(readCase("awkward-names.json")));
    await expect(reader.page.locator(".injected")).toHaveCount(0);
    await reader.page.goto(escrow);
    await expect(reader.canvas.state("Funded")).toBeVisible();
    await expect(reader.requirement).toHaveValue("");
    await reader.page.goBack();
    await expect(reader.draftName).toHaveText(markup("Awkward"));
    expect(await reader.drafts()).toEqual(["Mine"]);
  });

  await test.step("a link that was cut off says so", async () => {
    await reader.page.goto(escrow.slice(0, -20));
    await expect(reader.notices.getByRole("alert")).toContainText("cut off");
    await expect(reader.requirement).toHaveValue("My own work");
  });

  await test.step("an edit makes it the reader's own", async () => {
    await reader.page.goto(escrow);
    await expect(reader.notices).toContainText("A shared draft");
    await reader.requirement.fill("Changed");
    await expect(reader.page).toHaveURL(host.url);
    expect(await reader.drafts()).toEqual(["Escrow", "Mine"]);
  });

  await test.step("its embed works in another site's page", async () => {
    using course = await coursePage(snippet);
    await reader.page.goto(course.url);
    const frame = reader.page.frameLocator("iframe");
    await expect(frame.getByText("Funded", { exact: true })).toBeVisible();
    await expect(frame.getByRole("link", { name: "Open" })).toHaveJSProperty("href", escrow);
  });

  await test.step("a server that stays busy is not asked for ever", async () => {
    let asked = 0;
    const json = { kind: "busy", message: "The queue is full." };
    await page.route("**/api/links/*", (route) => route.fulfill({ status: 429, json }).then(() => void asked++));
    await page.addInitScript(() => {
      const wait = setTimeout;
      Object.assign(window, { setTimeout: (wake: () => void) => wait(wake) });
    });
    await page.goto(`${host.url}?g=busy`);
    await expect(author.notices.getByRole("alert")).toContainText("The queue is full");
    expect(asked).toBe(101);
  });
});
