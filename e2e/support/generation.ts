// The parts of the page that a generation uses, and replies for the scripted model.
import { readFileSync } from "node:fs";
import type { Locator, Page } from "@playwright/test";
import { readCase } from "./page.ts";

export const fenced = (source: string): string => "Here it is:\n```solidity\n" + source + "```\n";

/** `source` with one part replaced, which must be there. */
export function swap(source: string, from: string, to: string): string {
  if (!source.includes(from)) throw new Error(`the source has no ${from}`);
  return source.replace(from, () => to);
}

const clean = readCase("escrow.sol");
const safeRefund = `stage = Stage.Refunded;
        emit Returned();
        payable(buyer).transfer(address(this).balance);`;
const reentrant = swap(
  clean,
  safeRefund,
  `(bool sent, ) = msg.sender.call{value: price}("");
        require(sent, "not sent");
        stage = Stage.Refunded;
        emit Returned();`,
);

/** Versions of one escrow, each with the fault that its name says. */
export const escrow = {
  clean,
  reentrant,
  misspelt: swap(reentrant, "stage = Stage.Funded;", "stag = Stage.Funded;"),
  unguarded: readCase("escrow-missing-guard.sol"),
};

export class Generating {
  readonly page: Page;
  readonly timeline: Locator;
  readonly steps: Locator;
  readonly result: Locator;
  readonly verdict: Locator;
  readonly source: Locator;

  constructor(page: Page) {
    this.page = page;
    this.timeline = page.getByRole("region", { name: "Timeline" });
    this.steps = this.timeline.locator(".step");
    this.result = this.timeline.locator(".result");
    this.verdict = page.getByRole("region", { name: "Verdict" });
    this.source = page.getByRole("textbox", { name: "Solidity source" });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true }).filter({ visible: true });
  }

  state(name: string): Locator {
    return this.page.locator(".stage").getByText(name, { exact: true });
  }

  async open(options: { method?: string; feedback?: number; approve?: boolean; verify?: boolean } = {}): Promise<void> {
    await this.page.goto("./");
    await this.page.getByText("Options").click();
    const { method = "fsm-scg", feedback, approve = false } = options;
    await this.page.getByRole("switch", { name: /approve the machine/ }).setChecked(approve);
    if (feedback !== undefined) await this.page.getByLabel("Feedback rounds").selectOption(`${feedback}`);
    await this.page.getByLabel("Method").selectOption(method);
    if (options.verify) await this.page.getByRole("switch", { name: /repair violations/ }).check();
    await this.page.getByText("Options").click();
  }

  async generate(requirement = "A buyer pays, then confirms, or the seller refunds."): Promise<void> {
    await this.page.getByRole("textbox", { name: "Requirement" }).fill(requirement);
    await this.page.locator(".generate").getByRole("button", { name: "Generate", exact: true }).click();
  }

  async download(): Promise<{ name: string; text: string }> {
    const waiting = this.page.waitForEvent("download");
    await this.button("Download the contract").click();
    const file = await waiting;
    return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
  }
}
