// Running a contract in the page, and verifying it against its machine.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { audit } from "../support/audit.ts";
import { Bench } from "../support/chain.ts";
import { expect, test } from "../support/fixtures.ts";
import { Editor, PHONE, readCase } from "../support/page.ts";
import { binary } from "../support/server.ts";

/** Its `confirm` needs a secret that no search can guess, so a search makes all of its calls. */
const locked = readCase("escrow.sol").replace(
  "function confirm() external {",
  'function confirm(string calldata secret) external {\n        require(sha256(bytes(secret)) == 0x2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824, "wrong secret");',
);

test("the escrow is walked to Released on the diagram, and its faulty copy's violation replays", async ({ page }) => {
  const bench = await Bench.escrow(page);
  await bench.deploy();
  await bench.expectMark(bench.canvas.state("Open"), "current");
  await bench.take("pay");
  await expect(bench.row("Balances", "contract")).toHaveText(/^contract100$/);
  await bench.take("confirm");
  await bench.expectMark(bench.canvas.state("Released"), "current");
  await expect(bench.history).toContainText("alice calls pay() with 1 ether");
  await expect(bench.history).toContainText(/Confirmed\(\)\d+ gas/);
  await expect(bench.row("Variables", "stage")).toContainText("Released");
  await audit(page, "run");

  await bench.verify();
  await expect(bench.panel).toContainText("Proved: the contract");
  await bench.expectMark(bench.canvas.transition("refund"), "proved");
  await audit(page, "proved");

  await bench.tab("Contract");
  const source = page.getByRole("textbox", { name: "Solidity source" });
  await expect(source).toContainText("Proved: Open → Funded");
  await source.click();
  await page.keyboard.press("ControlOrMeta+a");
  await bench.paste(readCase("escrow-missing-guard.sol"), source);
  await expect(source).not.toContainText("Proved");
  await bench.tab("Verify");
  await expect(bench.panel).toContainText("Stale: the code");
  await expect(bench.canvas.transition("refund")).not.toHaveAttribute("data-mark");

  await bench.verify();
  await expect(bench.panel).toContainText("The contract breaks its machine");
  await expect(bench.canvas.transition("refund").and(page.locator("[data-mark=broken]"))).toBeVisible();
  await expect(bench.canvas.surface.locator("[role=option][data-mark=unexpected]").first()).toBeVisible();
  await audit(page, "violations");
  await bench.tab("Code");
  await expect(page.getByRole("textbox", { name: "Verified source" })).toContainText("Broken: Funded → Refunded");
  await audit(page, "code");
  await bench.tab("Verdicts");
  const violation = bench.section("Violations").locator(".verdict", { hasText: "succeeds in Open" });
  await bench.button("Replay", violation).click();
  await bench.expectMark(bench.canvas.state("Refunded"), "current");
  await expect(bench.history).toContainText("Open → Refunded");
  await expect(bench.canvas.surface.locator("[role=option][data-mark=unexpected]")).toHaveCount(1);
  await audit(page, "replay");
  await bench.button("Step back").click();
  await expect(bench.state).toHaveText("Open");
  await bench.button("Close the replay").click();
  await expect(bench.state).toHaveText("Released");
});

test("the page keeps drawing while it searches, and a search can be cancelled", async ({ page }) => {
  const bench = await Bench.start(page, readCase("escrow.json"), locked);
  await bench.tab("Verify");
  await bench.button("Verify", bench.panel).click({ trial: true });
  // A search on the page's own thread would allow no frame between its start and its end.
  const steps = await bench.button("Verify", bench.panel).evaluate(async (button: HTMLElement) => {
    const seen = new Set<number>();
    button.click();
    do {
      await new Promise(requestAnimationFrame);
      seen.add(document.querySelector<HTMLProgressElement>(".verify-controls progress")?.value ?? 0);
    } while (seen.size < 5 && button.textContent === "Cancel");
    button.click();
    return seen.size;
  });
  expect(steps).toBe(5);
  await expect(bench.panel).toContainText("Does the code obey the diagram?");
  await expect.poll(() => page.workers().length).toBe(1);
});

test("a saved run outlives a reload and seeds the search, here and on the command line", async ({ page }, info) => {
  const bench = await Bench.start(page, readCase("escrow.json"), locked);
  await bench.deploy();
  await bench.take("pay");
  await bench.take("confirm");
  await bench.field("From").selectOption("alice");
  await bench.button("Call").click();
  await expect(bench.field("Result")).toContainText("Reverted: wrong secret");
  await bench.field("secret").fill("hello");
  await bench.field("secret").press("Enter");
  await expect(bench.state).toHaveText("Released");
  await bench.button("Save").click();

  await page.reload();
  await bench.verify();
  await expect(bench.section("Transitions")).toContainText(/confirmFunded → Released(Works|Proved)/);
  await bench.tab("Run");
  const calls = await bench.download(bench.button("Download"));
  const files = { "calls.json": calls.bytes, "locked.sol": locked, "escrow.json": readCase("escrow.json") };
  for (const [name, content] of Object.entries(files)) writeFileSync(info.outputPath(name), content);
  const command = ["verify", "escrow.json", "locked.sol", "--calls", "calls.json", "--json"];
  const report = JSON.parse(execFileSync(binary, command, { cwd: info.outputDir, stdio: "pipe" }).toString());
  expect(report.transitions.map((it: { status: string }) => it.status)).toEqual(["works", "works", "works"]);
});

test("a printed contract's items are created and picked, with the clock and the token at hand", async ({ page }) => {
  const machine = readFileSync(join(import.meta.dirname, "../../examples/marketplace/machine.json"), "utf8");
  const bench = await Bench.start(page, machine);
  await bench.deploy();
  const next = bench.section("Next transitions");
  await bench.take("list");
  await expect(bench.field("Order").getByRole("option")).toHaveCount(1);
  await bench.button(/^list/, next).click();
  await expect(bench.field("Order").getByRole("option")).toHaveCount(2);
  await bench.field("Order").selectOption({ index: 0 });
  await bench.field("Act as").selectOption("bob");
  await bench.take("buy");
  await expect(bench.history).toContainText("bob calls buy(0) with 1 ether");
  await expect(bench.history).toContainText("Order 0: Listed →");
  await bench.field("Order").selectOption({ index: 1 });
  await bench.expectMark(bench.canvas.state("Listed"), "current");

  await bench.field("How long").fill("3");
  await bench.button("Wait").click();
  await expect(bench.field("Clock")).toHaveText("2027-01-18 08:00:00");
  await bench.button("Mint tokens").click();
  await bench.field("amount").fill("1.5");
  await bench.button("Call").click();
  await expect(bench.panel.getByRole("alert")).toContainText("1.5 is not a whole number");
  await bench.field("amount").fill("1.5 ether");
  await bench.button("Call").click();
  await expect(bench.row("Balances", "alice")).toContainText("1000001.5");
  await audit(page, "items");
  await bench.button("Reset").click();
  await expect(bench.field("State of the Order")).toHaveText("None yet");
});

test("on a phone, names are corrected and the result follows", async ({ page }) => {
  await page.setViewportSize(PHONE);
  const bench = await Bench.escrow(page);
  await bench.button("Deploy").waitFor();
  await audit(page, "deploy");
  await bench.deploy();
  await audit(page, "run");
  await bench.tab("Verify");
  await bench.tab("Names");
  await expect(bench.field("Variable of Escrow").locator(":checked")).toHaveText("stage");
  await bench.field("Event for Paid").selectOption("(none)");
  await audit(page, "names");
  await bench.verify();
  await bench.tab("Verdicts");
  await expect(bench.section("Not checked")).toContainText("no event Paid");
  await bench.tab("Names");
  await bench.button("Match afresh").click();
  await expect(bench.panel).toContainText("Stale");
  await expect(bench.field("Event for Paid").locator(":checked")).toHaveText("Paid");
  await bench.tab("Verdicts");
  await audit(page, "stale");
});

test("the worker loads on first use, and each failure says what to do", async ({ page, context }) => {
  const requests: string[] = [];
  context.on("request", (request) => requests.push(request.url()));
  await Editor.open(page, readCase("escrow.json"));
  const bench = new Bench(page);
  await bench.tab("Simulate");
  expect(requests.filter((url) => url.includes("worker"))).toEqual([]);

  await context.route("**/api/compile", (route) => route.abort());
  await bench.tab("Run");
  await expect(bench.panel.getByRole("alert")).toContainText("Compiling needs the server");
  await context.unrouteAll();
  await context.route("**/fsm-scg-worker_bg.wasm", (route) => route.abort());
  await bench.button("Try again").click();
  await expect(bench.panel.getByRole("alert")).toContainText("The chain's worker stopped");
  await context.unrouteAll();
  await bench.openSource(readCase("non-ascii.sol"));
  await expect(bench.panel.getByRole("alert")).toContainText("It does not compile: Undeclared identifier");
  await audit(page, "failure");
  await bench.openSource(`\ufeff${readCase("escrow.sol").replaceAll("\n", "\r\n")}`);
  await bench.deploy();

  const closed = page.workers()[0].waitForEvent("close");
  await page.workers()[0].evaluate(() => void setTimeout(() => reportError(new Error("out of memory"))));
  await closed;
  await bench.take("pay");
  await expect(bench.panel.getByRole("alert")).toContainText("out of memory");
  await bench.take("pay");
  await expect(bench.state).toHaveText("Funded");

  await context.route("**/api/prove", (route) => route.abort());
  await bench.verify();
  await expect(bench.section("Not proved")).toContainText("Proofs are made on the server");
  await bench.expectMark(bench.canvas.transition("pay"), "works");
});
