// A class on plain HTTP, behind a proxy under a sub-path: the code, the queue and the teacher's page.
import { audit } from "../support/audit.ts";
import { Generating } from "../support/generation.ts";
import { onLan, reverseProxy } from "../support/hosts.ts";
import { PHONE } from "../support/page.ts";
import { startServer } from "../support/server.ts";
import { expect, scan, Sharer, test } from "../support/sharing.ts";

const [CODE, KEY] = ["blue-fox-42", "key-of-the-teacher-1234"];

test.use({ launchOptions: onLan, baseURL: undefined });

async function generate(student: Sharer): Promise<Generating> {
  const app = new Generating(student.page);
  await student.pane("Generate");
  await app.generate();
  return app;
}

test("students join and queue, and the teacher steers", async ({ page, model, freshBrowser }) => {
  test.slow();
  using proxy = await reverseProxy(() => server.url);
  const flags = ["--llm-url", model.url, "--public-url", proxy.url, "--access-code", CODE, "--parallel-chats", "1"];
  const server = await startServer(flags, { FSM_SCG_TEACHER_KEY: KEY });
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(server.stop);
  const [teacher, first, second] = [new Sharer(page), await freshBrowser(), await freshBrowser()];
  const part = (name: string) => page.getByRole("region", { name, exact: true });

  await page.goto(`${proxy.url}#teacher=${KEY}`);
  await expect(part("Join")).toContainText(CODE);
  await expect(page).toHaveURL(`${proxy.url}#teacher`);
  const joinLink = await teacher.value("Join link");
  expect(await scan(page)).toBe(joinLink);

  await first.page.goto(joinLink);
  await expect(first.page.getByText("You have joined the class")).toBeVisible();
  await expect(first.page).toHaveURL(proxy.url);
  await first.openShare();
  const link = await first.shortLink();
  expect(link).toContain(`${proxy.url}?g=`);
  await first.page.keyboard.press("Escape");
  model.hold("{");
  const running = await generate(first);
  await expect(running.timeline).toContainText("1 character so far");

  await test.step("a visitor reads a link, and types the code when it is asked for", async () => {
    await second.page.setViewportSize(PHONE);
    await second.page.goto(link);
    await expect(second.notices).toContainText("A shared draft");
    await audit(second.page, "shared-draft");
    await generate(second);
    await second.dialog.getByLabel("Access code").fill("wrong é");
    await second.dialog.getByLabel("Your name").fill("<b class=injected>Zoë</b>");
    await second.button("Continue").click();
    await expect(second.dialog.getByRole("alert")).toContainText("not this server's access code");
    await audit(second.page, "join");
    await second.dialog.getByLabel("Access code").fill(" BLUE FOX 42");
    await second.button("Continue").click();
  });
  const waiting = new Generating(second.page);
  await expect(waiting.timeline).toContainText("Waiting for the model: you are next");

  await test.step("the teacher cancels one job, and the next one starts", async () => {
    await expect(part("Queue").getByRole("listitem")).toHaveText([/running/, /<b class=injected>Zoë.*number 1/]);
    await audit(page, "teacher");
    model.hold("{ ");
    await part("Queue").getByRole("button").first().click();
    await expect(running.timeline).toContainText(/Stopped.*teacher/);
    await expect(waiting.timeline).toContainText("2 characters so far");
    await waiting.button("Stop").click();
  });

  await test.step("the teacher caps the tokens and deletes a link, on a phone", async () => {
    await page.setViewportSize(PHONE);
    await part("Tokens").getByRole("textbox").fill("0");
    await teacher.button("Set the cap").click();
    await expect(part("Tokens")).toContainText("The cap is reached");
    await running.button("Resume").click();
    await expect(running.steps.last()).toContainText("tokens");
    await teacher.button(/^Delete the link to/).click();
    await audit(page, "teacher");
    await teacher.button("Delete for everyone").click();
    await expect(part("Links")).toContainText("Nobody has made a short link yet");
  });

  await test.step("the page waits out a 429, and shows its place with the compiler", async () => {
    const turn = Promise.withResolvers<void>();
    const queue = second.page.getByRole("status", { name: "Queue" });
    await second.page.route("**/api/queue", (route) => route.fulfill({ json: [{ lane: "tools", position: 7, waitSeconds: 12 }] }));
    await second.page.route("**/api/analyze", (route) => turn.promise.then(() => route.continue()));
    await second.page.route("**/api/analyze", (route) => route.fulfill({ status: 429, headers: { "retry-after": "2" } }), { times: 1 });
    await second.example("Escrow");
    await second.tab("Contract");
    await expect(queue).toContainText("The server is busy. Trying again in");
    await expect(queue).toContainText("number 7 in the queue, about 12 s");
    await audit(second.page, "waiting");
    turn.resolve();
    await expect(waiting.verdict).toContainText("Checked with", { timeout: 60_000 });
    await expect(queue).toBeEmpty();
  });

  await test.step("a student's code does not open the teacher's page", async () => {
    await first.page.goto(`${proxy.url}#teacher`);
    await first.dialog.getByLabel("Teacher's key").fill(CODE);
    await first.button("Continue").click();
    await expect(first.dialog.getByRole("alert")).toContainText("not this server's teacher key");
  });
});
