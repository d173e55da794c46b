// An exercise from the teacher's draft, through a student's browser, to the sheet of marks.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Classroom, MARKUP } from "../support/classroom.ts";
import { Generating } from "../support/generation.ts";
import { PHONE, readCase } from "../support/page.ts";
import { binary } from "../support/server.ts";
import { expect, test } from "../support/sharing.ts";

const file = readCase("exercise/format-1.json");
const { properties, traces } = JSON.parse(file);
const escrow = JSON.parse(readCase("escrow.json"));

async function draft(room: Classroom, machine: object): Promise<void> {
  await room.tab("JSON");
  await room.code.press("ControlOrMeta+a");
  await room.paste(JSON.stringify(machine, null, 2), room.code);
}

test("an exercise is made, opened, met, handed in and marked", async ({ page, freshBrowser }, info) => {
  const teacher = await Classroom.visit(page);
  await teacher.paste(JSON.stringify(escrow));
  await teacher.choose("Make an exercise");
  await teacher.button("Go to Properties").click();
  await draft(teacher, { ...escrow, properties, traces });
  await teacher.choose("Make an exercise");
  await expect(teacher.dialog).toContainText("Write the requirement to get the link");
  await teacher.dialog.getByLabel("Title").fill(`Escrow ${MARKUP}`);
  await teacher.dialog.getByLabel("Requirement for students").fill(`Hold a payment. ${MARKUP}`);
  const exercise = (await teacher.download(teacher.button("Download the file"))).bytes.toString();
  expect(exercise).toContain("Hold a payment.");
  expect(exercise).not.toContain("Released");
  await teacher.audit("exercise-making");

  const student = await Classroom.visit((await freshBrowser()).page, await teacher.value("Link"));
  const task = student.page.getByRole("region", { name: "Exercise" });
  const progress = student.page.getByText(/goals met|Not checked: the JSON/).first();
  await expect(task).toContainText(`Escrow ${MARKUP}Hold a payment. ${MARKUP}`);
  await expect(task.getByRole("list", { name: "Names to use" }).getByRole("listitem")).toHaveText(
    [/^confirm, not in use/, /^pay,/, /^refund,/, /^state Funded,/],
  );
  await expect(progress).toHaveText("0 of 6 goals met");
  await expect(student.page.getByText("Start with a state")).toBeVisible();

  const hasty = structuredClone(escrow);
  hasty.states[0].transitions.push(hasty.states[1].transitions[1]);
  await draft(student, hasty);
  await expect(progress).toHaveText("4 of 6 goals met");
  await expect(task).toContainText("Path: Open -refund-> Refunded");
  await student.audit("exercise-working");
  await student.page.reload();
  await expect(progress).toHaveText("4 of 6 goals met");
  await student.button("Hand in").click();
  await student.dialog.getByLabel("Your name").fill(`=Zoë ${MARKUP}`);
  await student.audit("exercise-handing-in");
  const early = await student.value("Link");
  await student.page.keyboard.press("Escape");

  await draft(student, escrow);
  await expect(progress).toHaveText("6 of 6 goals met");
  await student.button("Hand in").click();
  const late = (await student.download(student.button("Download the file"))).bytes;

  const folder = info.outputPath("hand-ins");
  mkdirSync(folder);
  for (const [name, content] of Object.entries({ exercise, early, late })) writeFileSync(join(folder, name), content);
  const { stdout } = spawnSync(binary, ["check", folder, "--exercise", join(folder, "exercise")], { encoding: "utf8" });
  expect(stdout.trimEnd().split("\n").slice(1)).toEqual([
    expect.stringMatching(/^early,"'=Zoë .*",fail,4,6,1,0,1,1,1,0,/),
    expect.stringMatching(/^late,"'=Zoë .*",pass,6,6,1,1,1,1,1,1,$/),
  ]);
});

test("an exercise file opens on a phone, and stays when a model drafts a new machine", async ({ page, model }) => {
  await page.setViewportSize(PHONE);
  const room = await Classroom.visit(page);
  await room.importFile("cut.json", file.slice(0, 300));
  await expect(room.dialog).toContainText("It is damaged");
  await room.importFile("exercise.json", `\ufeff${file.replaceAll("\n", "\r\n")}`);
  await draft(room, { initialState: "Open", states: [{ name: "Open" }] });
  await room.pane("Diagram");
  await expect(page.getByText("1 of 6 goals met")).toBeVisible();
  await room.button("Goals").click();
  const goals = page.getByRole("list", { name: "Goals" }).getByRole("listitem");
  await expect(goals.nth(2)).toHaveText("Not met: refund never happens after confirm.No run of the machine takes refund.");
  await room.audit("exercise-goals");

  model.reply(JSON.stringify(escrow));
  await page.getByText("Options").click();
  await page.getByLabel("Method").selectOption("fsm");
  await new Generating(page).generate();
  await expect(goals).toHaveText(Array<RegExp>(6).fill(/^Met: /));
});
