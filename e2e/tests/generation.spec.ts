// The paper's loop in the browser: a scripted model, with the real solc and Slither.
import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "../support/fixtures.ts";
import { escrow, fenced, Generating, swap } from "../support/generation.ts";
import { readCase } from "../support/page.ts";

const machine = readCase("escrow.json");

test("a machine, a build and a finding are each repaired", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(readCase("isolated-state.json"), readCase("chatty-reply.txt"));
  model.reply(...[escrow.misspelt, escrow.reentrant, escrow.clean].map(fenced));
  await app.open({ approve: true });
  await app.generate();
  await expect(app.steps).toHaveText([/Draft the machine.*1 error.*Disputed/, /Repair the machine.*passes/]);
  expect(model.requests).toHaveLength(2);

  await app.button("Approve").click();
  await expect(app.result).toContainText("revision 3");
  await expect(app.result).toBeInViewport({ ratio: 1 });
  await expect(app.steps.filter({ hasText: "revision" })).toHaveText([
    /Write the contract.*Does not compile/,
    /Compile repair.*1 High.*reentrancy-eth/,
    /Security repair.*no findings/,
  ]);
  expect(model.requests[3].prompt).toMatch(/Undeclared identifier.*\n.*Line 26: stag = /);
  expect(model.requests[4].prompt).toMatch(/reentrancy-eth \(High impact, lines \d+ to \d+\)/);
  await expect(app.verdict).toContainText("Compiles, complete, and no findings");
  expect(await app.download()).toEqual({ name: "Escrow.sol", text: escrow.clean });

  await page.getByLabel("Revision").selectOption({ index: 0 });
  await app.verdict.getByRole("button", { name: "Line 26" }).click();
  await expect(app.source.locator(".cm-lintRange-error")).toHaveText("stag");

  await app.steps.getByRole("button", { name: /Compile repair/ }).click();
  const dialog = page.getByRole("dialog", { name: "Compile repair" });
  await expect(dialog.locator(".cm-deletedChunk")).toContainText("stag = Stage.Funded");
  await expect(dialog.locator(".cm-changedLine")).toContainText("stage = Stage.Funded");
  await dialog.getByRole("tab", { name: "Prompt" }).click();
  await expect(dialog).toContainText("senior Solidity engineer");
  await dialog.getByRole("tab", { name: "Reply" }).click();
  await expect(dialog).toContainText("Here it is:");
});

test("the machine and the contract show while they stream", async ({ page, model }) => {
  const app = new Generating(page);
  const drawn = machine.replaceAll("Open", "Listed");
  const cut = drawn.indexOf('"trigger": "Confirmed"');
  const design = model.hold(drawn.slice(0, cut));
  const code = model.hold("```solidity\n" + escrow.clean.slice(0, 200));
  await app.open();
  await app.generate();
  await expect(app.state("Listed")).toBeVisible();
  await expect(app.state("Refunded")).toHaveCount(0);
  await expect(page.getByRole("region", { name: "Problems" })).toBeHidden();
  design.release(drawn.slice(cut));
  await expect(app.state("Refunded")).toBeVisible();
  await expect(app.source).toContainText("enum Stage");
  await expect(app.source).not.toContainText("function pay");
  await expect(app.verdict).toHaveCount(0);
  code.release(escrow.clean.slice(200) + "```");
  await expect(app.verdict).toContainText("no findings");
});

test("a repair that makes things worse is set aside", async ({ page, model }) => {
  const app = new Generating(page);
  const worse = swap(escrow.reentrant, "emit Paid();", "emit Paid();\n        require(tx.origin == buyer);");
  model.reply(machine, fenced(escrow.reentrant), fenced(worse));
  await app.open();
  await app.generate();
  await expect(app.result).toContainText("revision 1");
  await expect(app.steps.last()).toContainText(/1 Medium.*Set aside/);
  await expect(app.verdict).toContainText("reentrancy-eth");
  expect((await app.download()).text).toBe(escrow.reentrant);
});

test("a repair that removes a state guard loses, though Slither is quiet", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(machine, fenced(escrow.reentrant), fenced(escrow.unguarded), fenced(escrow.clean));
  await app.open();
  await app.generate();
  await expect(app.result).toContainText("revision 1");
  await expect(app.steps.last()).toContainText(/removed a function or a check.*refund.*Set aside/);
  await page.getByLabel("Revision").selectOption({ index: 1 });
  await expect(app.verdict).toContainText("No findings");

  await app.button("Repair again").click();
  await expect(app.result).toContainText("revision 3");
  expect(model.requests[3].prompt).toMatch(/was rejected[^]*stage == Stage.Funded/);
});

test("a violation is found in the page and repaired", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(machine, fenced(escrow.unguarded), fenced(escrow.clean));
  await app.open({ verify: true });
  await app.generate();
  await expect(app.result).toContainText(/revision 2.*Obeys the machine/);
  const steps = [
    /Draft the machine/,
    /Write the contract.*Breaks the machine.*refund succeeds in Open/,
    /Violation repair.*Obeys the machine/,
  ];
  await expect(app.steps).toHaveText(steps);
  expect(model.requests[2].prompt).toMatch(/succeeds in `Open`.*deployer calls refund\(\)/);
  await page.reload();
  await expect(app.steps).toHaveText(steps);
  expect(model.requests).toHaveLength(3);
});

test("a state guard that Slither flags stays in place", async ({ page, model }) => {
  const app = new Generating(page);
  // Once the state depends on the time, Slither takes every comparison of it for a risky one.
  const flagged = swap(escrow.clean, "stage = Stage.Funded;", "stage = Stage(1 + block.timestamp / 1e12);");
  const silenced = flagged.replace(/ *require\(stage == .*\n/g, "");
  model.reply(machine, fenced(flagged), fenced(silenced));
  await app.open();
  await app.generate();
  await expect(app.result).toContainText("revision 1");
  expect(model.requests[2].prompt).toMatch(/incorrect-equality[^]*stage == Stage[^]*leave the check in place/);
  expect((await app.download()).text).toBe(flagged);
});

test("a failure mid-stream is named, keeps earlier steps and can be retried", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(machine);
  model.failAfter("```solidity\ncontract Esc", "CUDA out of memory");
  model.reply(fenced(escrow.clean));
  await app.open();
  await app.generate();
  const failed = [/Draft the machine.*passes/, /Write the contract.*model server failed.*CUDA out of memory/];
  await expect(app.steps).toHaveText(failed);
  await page.reload();
  await expect(app.steps).toHaveText(failed);
  await app.button("Retry this step").click();
  await expect(app.verdict).toContainText("no findings");
  expect(model.requests[2].prompt).toBe(model.requests[1].prompt);
});

test("stopping hangs up on the model, and the run can go on", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(machine);
  model.hold("```solidity\ncontract Escrow {");
  model.reply(fenced(escrow.clean));
  await app.open();
  await app.generate();
  await expect(app.source).toContainText("contract Escrow");
  await app.button("Stop").click();
  await expect.poll(() => model.requests[1].hungUp).toBe(true);
  await expect(app.steps.last()).toContainText("Stopped");
  await app.button("Resume").click();
  await expect(app.verdict).toContainText("no findings");
});

test("a reload in the middle of a reply goes on from that step", async ({ page, model, context }) => {
  const app = new Generating(page);
  model.reply(machine);
  model.hold("```solidity\ncontract Escrow {");
  await app.open();
  await app.generate();
  await expect(app.source).toContainText("contract Escrow");

  const second = new Generating(await context.newPage());
  await second.page.goto("./");
  await expect(second.button("Resume")).toBeVisible();
  await second.page.close();

  model.reply(fenced(escrow.clean));
  await page.reload();
  await expect(app.verdict).toContainText("no findings");
  expect(model.requests).toHaveLength(3);
});

test("a finding is accepted with a reason, and stays visible", async ({ page, model }) => {
  const app = new Generating(page);
  const reason = "<img src=x onerror=alert(1)> The seller is ours";
  model.reply(machine, fenced(escrow.reentrant));
  await app.open({ method: "fsm" });
  await app.generate();
  const finding = app.verdict.getByRole("listitem").filter({ hasText: "reentrancy-eth" });
  await finding.getByRole("button", { name: "Accept…" }).click();
  await expect(app.button("Accept")).toBeDisabled();
  await page.getByLabel("Reason").fill(reason);
  await app.button("Accept").click();
  await page.reload();
  await app.button("Show the contract").click();
  await expect(finding).toContainText(`Accepted: ${reason}`);
  await expect(app.verdict).toContainText(/no serious finding is open.*VRS [1-9]/);

  model.reply(fenced(escrow.clean));
  await app.button("Repair again").click();
  await expect(app.result).toContainText("revision 2");
  expect(model.requests[2].prompt).not.toContain("reentrancy-eth");
});

test("the code follows the edited machine, and a later edit makes the verdict stale", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(readCase("isolated-state.json"), fenced(escrow.clean));
  await app.open({ approve: true, feedback: 0 });
  await app.generate();
  await expect(app.button("Approve anyway")).toBeVisible();
  await app.state("Disputed").click();
  await page.keyboard.press("Delete");
  await app.button("Approve").click();
  await expect(app.verdict).toContainText("no findings");
  expect(model.requests[1].prompt).not.toContain("Disputed");

  await app.state("Refunded").click();
  await page.keyboard.press("Delete");
  await expect(app.result).toContainText("Stale");
  await app.button("Show the contract").click();
  await expect(app.verdict.locator(".success")).toHaveCount(0);
  await app.button("Restore its machine").click();
  await expect(app.verdict).toContainText("Compiles, complete, and no findings");
});

test("an edit to the source is checked, and no model rewrites it", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(fenced(escrow.clean));
  await app.open({ method: "direct" });
  await app.generate();
  await expect(app.verdict).toContainText("no findings");
  await app.source.press("Control+End");
  await app.source.pressSequentially("oops");
  await expect(app.verdict).toContainText("Does not compile");
  await page.reload();
  await expect(app.steps).toHaveText([/Write the contract/, /Your edit.*Does not compile/]);
  await app.button("Show the contract").click();
  expect((await app.download()).text).toBe(`${escrow.clean}oops`);
  expect(model.requests).toHaveLength(1);
});

test("a step is retried as a new run, and the first can still go on", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(machine, fenced(readCase("interface-only.sol")), fenced(escrow.clean));
  await app.open({ method: "fsm" });
  await app.generate();
  await expect(app.verdict).toContainText("There is no contract to deploy");
  await app.steps.getByRole("button", { name: /Write the contract/ }).click();
  await app.button("Retry from here").click();
  await expect(app.verdict).toContainText("no findings");
  await page.getByLabel("Run", { exact: true }).selectOption({ index: 0 });
  await expect(app.result).toContainText("Incomplete");

  model.hold("```solidity\ncontract Pending {");
  model.reply(fenced(escrow.clean));
  await app.button("Repair again").click();
  await expect(app.source).toContainText("Pending");
  await page.reload();
  await expect(app.steps.last()).toContainText(/Completeness repair.*no findings/);
});

test("generating never replaces a machine that a person made", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(readCase("self-loops.json"));
  await app.open({ approve: true });
  await app.state("Refunded").click();
  await page.keyboard.press("Delete");
  await app.generate("An auction.");
  await expect(app.state("Bidding")).toBeVisible();
  await page.getByRole("button", { name: /Drafts/ }).click();
  await page.getByRole("menuitem", { name: /Escrow/ }).click();
  await expect(app.state("Released")).toBeVisible();
  await expect(app.state("Refunded")).toHaveCount(0);
});

test("a change in words is a diff to reject or accept", async ({ page, model }) => {
  const app = new Generating(page);
  const changed = machine.replaceAll("Refunded", "Cancelled");
  model.reply(machine, "I would rather not.", changed, changed);
  await app.open({ approve: true });
  await app.generate();
  await expect(app.button("Approve")).toBeVisible();
  await page.getByLabel("Describe a change").fill("Call it Cancelled");
  await app.button("Ask for the change").click();
  await expect(page.getByRole("alert")).toContainText("not a machine");

  await app.button("Ask for the change").click();
  await expect(page.getByRole("option", { name: /State Cancelled.*added/i })).toBeVisible();
  await expect(page.getByRole("option", { name: /State Refunded.*removed/i })).toBeVisible();
  await app.button("Reject").click();
  await expect(app.state("Cancelled")).toHaveCount(0);

  await app.button("Ask for the change").click();
  await app.button("Accept").click();
  await expect(app.state("Cancelled")).toBeVisible();
  await expect(app.state("Refunded")).toHaveCount(0);
  await page.getByRole("button", { name: /^Undo/ }).click();
  await expect(app.state("Refunded")).toBeVisible();
});

test("a baseline is chosen in the page, and its model is on the timeline", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply("```\nparty Buyer\n```", fenced(escrow.clean));
  await app.open({ method: "cml" });
  await app.generate();
  await expect(app.steps).toHaveText([/Model the contract.*not checked/, /Write the contract.*no findings/]);
  await app.steps.getByRole("button", { name: /Model the contract/ }).click();
  await page.getByRole("tab", { name: "Reply" }).click();
  await expect(page.getByRole("dialog")).toContainText("party Buyer");
});

test("the page names the model, and asks the one that is picked", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(fenced(escrow.clean));
  await app.open({ method: "direct" });
  await page.getByRole("button", { name: /^Model scripted/ }).click();
  await expect(page.getByRole("dialog")).toContainText("--llm-url");
  await page.getByRole("radio", { name: /second/ }).check();
  await page.keyboard.press("Escape");
  await app.generate();
  await expect(app.result).toBeVisible();
  expect(model.requests[0].body.model).toBe("second");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`a run has no serious accessibility fault in ${colorScheme}`, async ({ page, model }) => {
    const app = new Generating(page);
    const audit = async () => {
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
    };
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    model.reply(machine, fenced(escrow.misspelt), fenced(escrow.reentrant), fenced(escrow.unguarded));
    await app.open({ approve: true });
    await app.generate();
    await expect(app.button("Approve")).toBeVisible();
    await audit();
    await app.button("Approve").click();
    await expect(app.result).toBeVisible();
    await audit();
    await app.steps.getByRole("button", { name: /Security repair/ }).click();
    await audit();
  });
}
