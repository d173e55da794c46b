// Drives the Classroom menu and the presenter.
import { expect, type Locator, type Page } from "@playwright/test";
import { audit } from "./audit.ts";
import { PHONE } from "./page.ts";
import { markup, Sharer } from "./sharing.ts";

export const MARKUP = markup("");

export class Classroom extends Sharer {
  static async visit(page: Page, address = "./"): Promise<Classroom> {
    await page.goto(address);
    await page.locator(".shell").waitFor();
    return new Classroom(page);
  }

  get words(): Locator {
    return this.dialog.getByRole("region", { name: "Explanation" });
  }

  get heading(): Locator {
    return this.words.getByRole("heading");
  }

  get listing(): Locator {
    return this.dialog.getByRole("textbox", { name: "The step's text" });
  }

  async choose(command: "Lessons" | "Present this run" | "Compare methods" | "Make an exercise"): Promise<void> {
    await this.button(/^(Classroom|More)$/, this.page.getByRole("banner")).click();
    await this.page.getByRole("menuitem", { name: command }).click();
  }

  async replayAt(speed: "Slow" | "No"): Promise<void> {
    await this.dialog.getByLabel("Replay speed").selectOption(`${speed} replay`);
  }

  /** Audits the screen at its width and at a phone's, and makes sure that markup stayed text. */
  async audit(screen: string): Promise<void> {
    const wide = this.page.viewportSize() ?? PHONE;
    await expect(this.page.locator(".injected")).toHaveCount(0);
    await audit(this.page, screen);
    await this.page.setViewportSize(PHONE);
    if (process.env.SCREENSHOTS) await audit(this.page, screen);
    const overflow = (bodies: Element[]) => bodies.filter((it) => it.scrollWidth > it.clientWidth).length;
    await expect.poll(() => this.page.locator(".dialog-body, .slide").evaluateAll(overflow), screen).toBe(0);
    await this.page.setViewportSize(wide);
  }
}
