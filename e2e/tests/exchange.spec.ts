// Import and export in the page.
import { execFileSync } from "node:child_process";
import { expect, test } from "../support/fixtures.ts";
import { Editor, readCase } from "../support/page.ts";
import { binary } from "../support/server.ts";

const awkward = readCase("awkward-names.json");

test("a file as Windows saves it opens like a clean one, by file, drop or paste", async ({ page }) => {
  const states = [{ name: "Début", transitions: [{ target: "Terminé", action: "clôre" }] }, { name: "Terminé" }];
  const clean = JSON.stringify({ contractName: "Café", initialState: "Début", states }, null, 2);
  const saved = `\ufeff${clean.replaceAll("\n", "\r\n")}`;
  const editor = await Editor.open(page, clean);
  const expected = await editor.machine();
  expect(expected).toMatchObject({ states });

  const drop = async () => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "café.json"));
      return transfer;
    }, saved);
    await editor.canvas.surface.dispatchEvent("drop", { dataTransfer });
  };
  const pasteInDialog = async () => {
    await editor.command("Import");
    await editor.dialog.getByLabel("Or paste the text").fill(saved);
    await editor.button("Import", editor.dialog).click();
  };
  for (const bringIn of [() => editor.importFile("café.json", saved), drop, pasteInDialog]) {
    await editor.command("New");
    await bringIn();
    await expect(editor.draftName).toHaveText("Café");
    expect(await editor.machine()).toEqual(expected);
  }
  await editor.tab("JSON");
  await editor.code.getByText("clôre").click();
  await expect.poll(() => editor.canvas.selected()).toEqual([expect.stringContaining("clôre")]);
});

test("what an import changes or refuses is named, and a refusal changes nothing", async ({ page }) => {
  const editor = await Editor.open(page);
  const refused: [string | Buffer, string][] = [
    [Buffer.from('{"contractName":"Café"}', "latin1"), "not UTF-8"],
    [Buffer.alloc((12 << 20) + 1, " "), "larger than 12 MiB"],
    ['{\n"states": [\n}', "Line 3"],
    ['<scxml><parallel id="Both"><state id="A"/><state id="B"/></parallel></scxml>', "Both"],
  ];
  for (const [content, cause] of refused) {
    await editor.importFile("machine.txt", content);
    await expect(editor.dialog.getByRole("alert")).toContainText(cause);
  }
  await expect(editor.draftName).toHaveText("Escrow");

  await editor.importFile("nested.mmd", "stateDiagram-v2\n[*] --> Outer\nstate Outer {\n[*] --> Inner\n}");
  await expect(editor.dialog).toContainText("no nested states, so Outer was replaced");
  await editor.button("Done").click();
  await expect(editor.canvas.state("Inner")).toBeVisible();
  expect(await editor.drafts()).toHaveLength(1);
});

test("awkward names and markup stay text in every view", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const editor = await Editor.open(page, awkward);
  await editor.canvas.transition("close").click();
  await expect(editor.field("Condition")).toHaveValue(`${markup} */ contract X {`);
  await editor.canvas.state("已结束").click();
  await editor.setName("Name", markup);
  await editor.button("Overview").click();
  await editor.setName("Contract name", markup);
  await expect(editor.draftName).toHaveText(markup);
  await editor.tab("Simulate");
  await editor.button(/^open poll/, editor.panel).click();
  await editor.button(/^close/, editor.panel).click();
  await expect(editor.field("Current state")).toHaveText(markup);
  for (const tab of ["Simulate", "Properties", "JSON", "Inspector"]) {
    await editor.tab(tab);
    await expect(editor.panel).toContainText(markup);
    await expect(page.locator("img[src=x]")).toHaveCount(0);
  }
});

test("each export is what the command line gives, and the PNG shows the diagram", async ({ page }) => {
  const editor = await Editor.open(page, awkward);
  await editor.command("Export");
  const take = async (label: string) => {
    await editor.button(new RegExp(`^${label}`), editor.dialog).click();
    return editor.download(editor.button("Download", editor.dialog));
  };
  const formats = { SmartFSM: "json", Mermaid: "mermaid", XState: "xstate", SCXML: "scxml", SVG: "svg", Graphviz: "dot", TikZ: "tikz" };
  for (const [label, format] of Object.entries(formats)) {
    const expected = execFileSync(binary, ["export", "-", "--to", format], { input: awkward });
    expect((await take(label)).bytes.toString().trim(), label).toBe(expected.toString().trim());
    if (format === "svg") continue;
    await expect(editor.dialog.getByRole("textbox")).toContainText(expected.toString().split("\n")[1]);
  }

  const svgWidth = Number(/ width="(\d+)/.exec((await take("SVG")).bytes.toString())?.[1]);
  const png = await take("PNG");
  const picture = await page.evaluate(async (bytes) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context?.drawImage(image, 0, 0);
    const pixels = context?.getImageData(0, 0, image.width, image.height).data ?? [];
    return { width: image.width, shades: new Set(pixels).size };
  }, [...png.bytes]);
  expect(picture.width).toBe(2 * svgWidth);
  expect(picture.shades).toBeGreaterThan(50);
});

test("the command line's PNG is twice the SVG's size, and draws its text", () => {
  const exported = (name: string, format: string) => {
    const input = JSON.stringify({ initialState: name, states: [{ name }] });
    return execFileSync(binary, ["export", "-", "--to", format], { input });
  };
  const width = Number(/width="([\d.]+)"/.exec(exported("AB", "svg").toString())?.[1]);
  const [first, second] = [exported("AB", "png"), exported("BA", "png")];
  expect([first.readUInt32BE(16), second.readUInt32BE(16)]).toEqual([2 * width, 2 * width]);
  expect(first.equals(second)).toBe(false);
});

test("a PNG too large for a canvas is scaled down to fit", async ({ page }) => {
  const states = [0, 40_000].map((x) => ({ name: `At${x}`, position: { x, y: 0 } }));
  const editor = await Editor.open(page, JSON.stringify({ initialState: "At0", states }));
  await editor.command("Export");
  await editor.button(/^PNG/, editor.dialog).click();
  const { name, bytes } = await editor.download(editor.button("Download", editor.dialog));
  expect([name, bytes.readUInt32BE(16)]).toEqual(["Untitled.png", 16_000]);
});

test("an export is copied where there is no clipboard API, as on plain HTTP", async ({ page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  const editor = await Editor.open(page, awkward);
  await editor.command("Export");
  await editor.button(/^Mermaid/, editor.dialog).click();
  await editor.button("Copy", editor.dialog).click();
  await editor.button("Copied").press("Escape");
  await editor.command("New");
  await editor.canvas.surface.press("ControlOrMeta+v");
  await expect(editor.canvas.state("已结束")).toBeVisible();
});
