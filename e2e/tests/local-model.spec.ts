// The page on the real model server, with the smallest model. Its first run downloads that model.
import { expect, test } from "../support/fixtures.ts";
import { Generating } from "../support/generation.ts";

test.use({ serveFlags: ["--model", "HuggingFaceTB/SmolLM2-135M-Instruct"] });

test("a real model's reply is streamed, compiled and judged", async ({ page }) => {
  test.setTimeout(600_000);
  const app = new Generating(page);
  await app.open({ method: "direct" });
  await expect(page.getByRole("button", { name: /^Model.*SmolLM2-135M-Instruct/ })).toBeVisible();
  await app.generate("A counter that anyone can increase.");
  await expect(app.result).toBeVisible({ timeout: 540_000 });
  await expect(app.steps).toHaveText([/Write the contract.*[1-9]\d+ tokens in, [1-9]\d* out/]);
  await expect(app.verdict).toContainText(/Checked with solc 0\.\d/);
});
