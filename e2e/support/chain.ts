// Drives the Run and Verify tabs.
import { expect, type Locator, type Page } from "@playwright/test";
import { Editor, readCase } from "./page.ts";

export class Bench extends Editor {
  /** Opens a machine, and a source in place of its printed contract. */
  static async start(page: Page, machine: string, source?: string): Promise<Bench> {
    await Editor.open(page, machine);
    const bench = new Bench(page);
    await bench.tab("Run");
    if (source !== undefined) await bench.openSource(source);
    return bench;
  }

  static escrow(page: Page, name = "escrow.sol"): Promise<Bench> {
    return Bench.start(page, readCase("escrow.json"), readCase(name));
  }

  get state(): Locator {
    return this.field("Current state");
  }

  get history(): Locator {
    return this.panel.getByRole("list", { name: "History" });
  }

  section(name: string): Locator {
    return this.panel.getByRole("group", { name, exact: true });
  }

  row(table: string, name: string): Locator {
    const header = this.page.getByRole("rowheader", { name: new RegExp(`^${name}( ?changed)?$`) });
    return this.panel.getByRole("table", { name: table }).getByRole("row").filter({ has: header });
  }

  async openSource(source: string | Buffer): Promise<void> {
    const file = { name: "Contract.sol", mimeType: "text/plain", buffer: Buffer.from(source) };
    await this.field("Open a .sol file").setInputFiles(file);
    await expect(this.panel).toContainText("Your own source");
  }

  async deploy(): Promise<void> {
    await this.button("Deploy").click();
    await expect(this.history).toContainText("deploys");
  }

  /** Clicks a transition once the run offers it. */
  async take(action: string): Promise<void> {
    const transition = this.canvas.transition(action).first();
    await this.expectMark(transition, "enabled");
    const { x, y } = await this.canvas.centre(transition);
    await this.page.mouse.click(x, y);
  }

  /** Runs the search and the proof to their end. */
  async verify(): Promise<void> {
    await this.tab("Verify");
    await this.button(/^Verify( again)?$/, this.panel).click();
    await this.button("Verify again").waitFor();
  }
}
