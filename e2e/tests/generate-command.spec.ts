// `fsm-scg generate` against a scripted model, with the real solc and Slither.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { escrow, fenced } from "../support/generation.ts";
import { readCase } from "../support/page.ts";
import { ScriptedModel } from "../support/scripted-model.ts";
import { binary, isolatedEnvironment } from "../support/server.ts";

const KEY = "sk-test-0123456789abcdef";
const machine = readCase("escrow.json");
let model: ScriptedModel;

test.beforeEach(async () => {
  model = await ScriptedModel.start();
});
test.afterEach(() => model.stop());

function file(name: string, text: string): string {
  writeFileSync(test.info().outputPath(name), text);
  return test.info().outputPath(name);
}

function run(...args: string[]): Promise<{ status: number; stdout: string; stderr: string }> {
  const env = { ...isolatedEnvironment(test.info().outputPath()), FSM_SCG_API_KEY: KEY };
  return new Promise((resolve) => {
    execFile(binary, args, { env }, (error, stdout, stderr) =>
      resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
    );
  });
}

const generate = (...args: string[]) => run("generate", "--method", "fsm-scg", "--llm-url", model.url, ...args);

test("the best contract goes to stdout and the steps to stderr", async () => {
  model.reply(machine, ...[escrow.misspelt, escrow.reentrant, escrow.clean].map(fenced));
  const saved = test.info().outputPath("machine.json");
  const requirement = file("requirement.txt", "\ufeffUn dépôt.\r\nThe buyer pays.\r\n");
  const { status, stdout, stderr } = await generate(requirement, "--save-fsm", saved);
  expect({ status, stdout }).toEqual({ status: 0, stdout: escrow.clean });
  expect(stderr).toMatch(/Compile repair[^]*reentrancy-eth[^]*Security repair[^]*revision 3 of 3/);
  expect(model.requests[0].prompt).toMatch(/\nUn dépôt.\nThe buyer pays.$/);
  expect(model.requests.map(({ body }) => "response_format" in body)).toEqual([true, false, false, false]);
  expect(JSON.parse(readFileSync(saved, "utf8"))).toEqual(JSON.parse(machine));
});

test("a serious finding is a fault until a person accepts it", async () => {
  const flags = ["--fsm", file("escrow.json", machine), "--feedback", "0"];
  const accept = ["--accept", "reentrancy-eth@Escrow.refund()=The seller is ours"];
  model.reply(fenced(escrow.reentrant), fenced(escrow.reentrant));
  expect((await generate(...flags)).status).toBe(1);
  const source = file("Escrow.sol", escrow.reentrant);
  expect((await run("analyze", source, "--accept", "reentrancy-eth@Escrow.pay()=No")).status).toBe(1);
  for (const result of [await generate(...flags, ...accept), await run("analyze", source, ...accept)]) {
    expect(result.status).toBe(0);
    expect(result.stdout + result.stderr).toContain("accepted: The seller is ours");
  }
});

test("a violation is a fault until it is repaired", async () => {
  const flags = ["--fsm", file("escrow.json", machine), "--fix-violations"];
  model.reply(...[escrow.unguarded, escrow.unguarded, escrow.clean].map(fenced));
  const unrepaired = await generate(...flags, "--feedback", "0");
  expect(unrepaired).toMatchObject({ status: 1, stderr: expect.stringContaining("deployer calls refund()") });
  const { status, stdout, stderr } = await generate(...flags);
  expect({ status, stdout }).toEqual({ status: 0, stdout: escrow.clean });
  expect(stderr).toMatch(/Breaks the machine[^]*Violation repair[^]*Obeys the machine/);
});

test("a failure keeps the steps before it, and the record holds no key", async () => {
  model.reply(machine, fenced(escrow.reentrant));
  model.failAfter("contract", `The key ${KEY} is out of credit`);
  const { status, stdout, stderr } = await generate("An escrow for two", "--json");
  expect(status).toBe(2);
  expect(stderr).toContain("is out of credit");
  expect(stdout + stderr).not.toContain(KEY);
  const { source, generation } = JSON.parse(stdout);
  expect(source).toBe(escrow.reentrant);
  expect(generation.steps.map(({ step }: { step: string }) => step)).toEqual(["machine", "contract", "failure"]);
});

test("bad input is refused before the model is asked", async () => {
  const broken = await generate("--fsm", file("bad.json", readCase("isolated-state.json")));
  expect(broken).toMatchObject({ status: 1, stderr: expect.stringContaining("Disputed") });
  const missing = await generate("reqirement.txt");
  expect(missing).toMatchObject({ status: 2, stderr: expect.stringContaining("no file reqirement.txt") });
  expect(model.requests).toHaveLength(0);
});

test("the default method asks for a design and for bodies, and saves both", async () => {
  const design = { contractName: "Tally", variables: ["count: uint256"], functions: ["add(uint256 more)"] };
  model.reply(JSON.stringify(design), fenced("function add(uint256 more) public { count += more; require(now > 0); }\n"));
  const saved = test.info().outputPath("machine.json");
  const { status, stdout, stderr } = await run("generate", "--llm-url", model.url, "A tally", "--save-fsm", saved);
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining("count += more;") });
  expect(stderr).toMatch(/Write the bodies[^]*mended[^]*Examples shown to the model/);
  expect((await run("export", saved, "--to", "solidity")).stdout).toBe(stdout);
});

test("the closest example is printed without a model", async () => {
  const start = (words: string) => run("generate", "--llm-url", model.url, words, "--closest-example");
  expect(await start("A Dutch auction")).toMatchObject({ status: 0, stdout: expect.stringContaining("DutchAuction") });
  expect(await start("Zzz qqq")).toMatchObject({ status: 2, stderr: expect.stringContaining("no example is close") });
  expect(model.requests).toHaveLength(0);
});
