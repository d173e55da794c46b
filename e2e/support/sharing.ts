// Drives the Share dialog, and gives a test further browsers that share nothing with the first.
import type { BrowserContext, Locator, Page } from "@playwright/test";
import jsQR from "jsqr";
import { Bench } from "./chain.ts";
import { test as base, expect, watchForFaults } from "./fixtures.ts";

export const test = base.extend<{ freshBrowser: () => Promise<Sharer> }>({
  freshBrowser: async ({ browser, pageFaults }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async () => {
      const context = await browser.newContext();
      contexts.push(context);
      watchForFaults(context, pageFaults);
      return new Sharer(await context.newPage());
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export { expect };

/** Text that would run, or at least add an element, if it were ever taken for HTML. */
export const markup = (field: string): string => `"'></title><img src=x class=injected onerror=alert(1)>${field}`;

export class Sharer extends Bench {
  get notices(): Locator {
    return this.page.getByRole("region", { name: "Shared with you" });
  }

  get requirement(): Locator {
    return this.page.getByRole("textbox", { name: "Requirement" });
  }

  async openShare(): Promise<void> {
    await this.button("Share", this.page.getByRole("banner")).click();
  }

  value(name: "Link" | "Embed" | "Join link"): Promise<string> {
    return this.dialog.getByRole("textbox", { name, exact: true }).inputValue();
  }

  async draftLink(): Promise<string> {
    await this.openShare();
    const link = await this.value("Link");
    await this.page.keyboard.press("Escape");
    return link;
  }

  async shortLink(): Promise<string> {
    await this.button("Create a short link").click();
    await expect(this.dialog).toContainText("It is stored on this server");
    return this.value("Link");
  }

  async rename(name: string): Promise<void> {
    await this.draftsMenu("Rename");
    await this.dialog.getByLabel("Name", { exact: true }).fill(name);
    await this.page.keyboard.press("Enter");
  }

  async drop(name: string, text: string): Promise<void> {
    await this.draftName.waitFor();
    await this.page.evaluate((file) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([file.text], file.name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, { name, text });
  }
}

/** What a scanner reads from the QR code, as it is on the screen. */
export async function scan(page: Page): Promise<string | undefined> {
  const picture = await page.getByRole("img", { name: /^QR code/ }).screenshot();
  const { pixels, width, height } = await page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const image = await createImageBitmap(new Blob([bytes]));
    const { width, height } = image;
    const canvas = new OffscreenCanvas(width, height).getContext("2d");
    canvas?.drawImage(image, 0, 0);
    return { pixels: canvas?.getImageData(0, 0, width, height).data ?? [], width, height };
  }, picture.toString("base64"));
  // The package is CommonJS, with its function as `default`.
  return jsQR.default(Uint8ClampedArray.from(pixels), width, height)?.data;
}
