// Contracts into the page, and out of it: projects, Remix, ABI and bytecode.
import { execFileSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { expect, test } from "../support/fixtures.ts";
import { swap } from "../support/generation.ts";
import { Editor, readCase } from "../support/page.ts";

const escrow = readCase("escrow.sol");

async function choose(editor: Editor, format: string): Promise<void> {
  if (!(await editor.dialog.isVisible())) await editor.command("Export");
  await editor.dialog.getByRole("list", { name: "Formats" }).getByText(format, { exact: true }).click();
}

async function download(editor: Editor, format: string) {
  await choose(editor, format);
  return editor.download(editor.button("Download", editor.dialog));
}

test("a pasted contract becomes a draft with its machine, and leaves as a project", async ({ page, model }) => {
  const editor = await Editor.open(page, `\ufeff${escrow.replaceAll("\n", "\r\n")}`);
  await expect(page.getByText("Imported the pasted text (Solidity).")).toBeVisible();
  await expect(editor.dialog).toBeHidden();
  const { states } = (await editor.machine()) as { states: { name: string }[] };
  expect(states.map(({ name }) => name)).toEqual(["Open", "Funded", "Released", "Refunded"]);
  expect(model.requests).toEqual([]);

  const abi = await download(editor, "ABI");
  expect(abi.name).toBe("Escrow.abi.json");
  expect(JSON.parse(abi.bytes.toString())).toContainEqual(expect.objectContaining({ name: "confirm" }));
  expect((await download(editor, "Bytecode")).bytes.toString()).toMatch(/^0x60[0-9a-f]{500,}\n$/);
  expect((await download(editor, "Hardhat project")).name).toBe("Escrow-hardhat.zip");

  const folder = test.info().outputPath();
  writeFileSync(`${folder}/project.zip`, (await download(editor, "Foundry project")).bytes);
  await expect(editor.dialog).toContainText("contract EscrowTest");
  const modes = "import sys, zipfile; z = zipfile.ZipFile('project.zip'); z.extractall(); print(oct(z.getinfo(sys.argv[1]).external_attr >> 16))";
  expect(execFileSync("python", ["-c", modes, "Escrow-foundry/tools/solc.js"], { cwd: folder }).toString()).toMatch(/755\n/);
  expect(readFileSync(`${folder}/Escrow-foundry/src/Escrow.sol`, "utf8")).toBe(escrow);
  expect(statSync(`${folder}/Escrow-foundry/test/Escrow.t.sol`).size).toBeGreaterThan(1000);
});

test("the link to Remix decodes to the same source, whatever its script", async ({ page }) => {
  const library = 'import "@openzeppelin/contracts/utils/Counters.sol";\n// 托管合约 🤝 ~~~>>>???\ncontract Escrow';
  const source = swap(escrow, "contract Escrow", library);
  const editor = await Editor.open(page);
  await editor.importFile("Escrow.sol", source);
  await expect(page.getByText("Imported Escrow.sol (Solidity).")).toBeVisible();
  await choose(editor, "Remix");
  const url = new URL((await editor.dialog.getByRole("link", { name: "Open in Remix" }).getAttribute("href")) ?? "");
  const decoded = (name: string) => {
    const binary = atob(new URLSearchParams(url.hash.slice(1)).get(name) ?? "");
    return new TextDecoder().decode(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
  };
  expect([url.origin, decoded("code")]).toEqual(["https://remix.ethereum.org", source]);
  expect(decoded("remaps")).toBe("@openzeppelin/contracts/=@openzeppelin/contracts@4.9.6/");
});

test("a contract with no enum goes to the model, and one that does not compile is refused", async ({ page, model }) => {
  const editor = await Editor.open(page, "contract Broken { uint x = y; }");
  await expect(editor.dialog).toContainText("It does not compile: Undeclared identifier");

  model.reply(readCase("escrow.json"));
  await editor.importFile("Flag.sol", "contract Flag { bool paid; function pay() public { paid = true; } }");
  await expect(editor.dialog).toContainText("Flag keeps no state in an enum, so a model read its machine");
  expect(JSON.stringify(model.requests)).toContain("bool paid;");
  await editor.button("Done", editor.dialog).click();
  await expect(editor.draftName).toContainText("Flag");
});
