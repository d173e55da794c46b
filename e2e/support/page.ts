// Drives the page's shell: tabs, drafts, import and the JSON view.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";
import { Canvas } from "./canvas.ts";

export const PHONE = { width: 390, height: 780 };

export function readCase(name: string): string {
  return readFileSync(join(import.meta.dirname, "../../cases", name), "utf8");
}

export class Editor {
  readonly page: Page;
  readonly canvas: Canvas;
  readonly panel: Locator;
  readonly problems: Locator;
  readonly dialog: Locator;
  readonly draftName: Locator;
  readonly code: Locator;

  constructor(page: Page) {
    this.page = page;
    this.canvas = new Canvas(page);
    this.panel = page.getByRole("tabpanel");
    this.problems = page.getByRole("region", { name: "Problems" });
    this.dialog = page.getByRole("dialog");
    this.draftName = page.getByRole("button", { name: /^Drafts:/ });
    this.code = page.getByRole("textbox", { name: "The machine's JSON" });
  }

  /** Opens the page, and imports `text` if there is one. */
  static async open(page: Page, text?: string): Promise<Editor> {
    const editor = new Editor(page);
    await page.goto("./");
    await editor.draftName.waitFor();
    if (text !== undefined) await editor.paste(text);
    return editor;
  }

  get #isNarrow(): boolean {
    return (this.page.viewportSize()?.width ?? 0) < 1000;
  }

  button(name: string | RegExp, within: Locator | Page = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  field(label: string): Locator {
    return this.panel.getByLabel(label, { exact: true });
  }

  async pane(name: "Generate" | "Diagram" | "Details"): Promise<void> {
    if (this.#isNarrow) await this.button(name, this.page.getByRole("navigation")).click();
  }

  async tab(name: string): Promise<void> {
    await this.pane("Details");
    await this.page.getByRole("tab", { name, exact: true }).click();
  }

  async command(name: "New" | "Examples" | "Import" | "Export"): Promise<void> {
    const bar = this.page.getByRole("banner");
    if (this.#isNarrow) await this.button("More", bar).click();
    await bar.getByRole(this.#isNarrow ? "menuitem" : "button", { name, exact: true }).click();
  }

  async example(title: string): Promise<void> {
    await this.command("Examples");
    await this.dialog.getByRole("button").getByText(title, { exact: true }).click();
  }

  /** Picks a command or a draft from the drafts menu. */
  async draftsMenu(item: string | RegExp): Promise<void> {
    await this.draftName.click();
    await this.page.getByRole("menuitem", { name: item }).click();
  }

  async drafts(): Promise<string[]> {
    await this.draftName.click();
    const list = this.page.getByRole("group", { name: "Drafts" });
    await list.waitFor();
    const names = await list.locator(".truncate").allTextContents();
    await this.page.keyboard.press("Escape");
    return names;
  }

  /** Outside any field, a paste imports. */
  async paste(text: string, into = this.page.locator("body")): Promise<void> {
    await into.evaluate((target, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
    }, text);
  }

  async importFile(name: string, content: string | Buffer): Promise<void> {
    if (!(await this.dialog.isVisible())) await this.command("Import");
    const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
    await this.dialog.locator("input[type=file]").setInputFiles(file);
  }

  /** Presses a button, and returns the file that it gives. */
  async download(button: Locator): Promise<{ name: string; bytes: Buffer }> {
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  /** The open machine, by way of the export dialog. */
  async machine(): Promise<unknown> {
    await this.command("Export");
    const { bytes } = await this.download(this.button("Download", this.dialog));
    await this.page.keyboard.press("Escape");
    return JSON.parse(bytes.toString());
  }

  /** Opens an element's form from one of the inspector's lists. */
  async inspect(list: string, name: string): Promise<void> {
    const group = this.panel.getByRole("group", { name: list, exact: true });
    await group.getByRole("listitem").getByText(name, { exact: true }).click();
  }

  async setName(label: string, name: string): Promise<void> {
    await this.field(label).fill(name);
    await this.field(label).press("Enter");
  }

  /** Types in the JSON view, `back` characters before the end of the first line that holds `line`. */
  async typeInJson(line: string, back: number, text: string): Promise<void> {
    await this.code.locator(".cm-line", { hasText: line }).first().click();
    await this.page.keyboard.press("End");
    for (let step = 0; step < back; step++) await this.page.keyboard.press("ArrowLeft");
    await this.page.keyboard.type(text);
  }

  async expectMark(target: Locator, mark: string): Promise<void> {
    await expect(target).toHaveAttribute("data-mark", mark);
  }
}
