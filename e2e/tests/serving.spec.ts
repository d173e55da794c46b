// How the page's files are served, and that the test fixture notices what it promises to.
import { expect, test } from "../support/fixtures.ts";

test("the page's files are typed, compressed and cached by content", async ({ page, request }) => {
  const loading = page.waitForResponse(/\.wasm$/);
  const index = (await page.goto("./"))?.headers() ?? {};
  expect(index).toMatchObject({
    "content-type": "text/html; charset=utf-8",
    "cache-control": "no-cache",
  });
  expect((await loading).headers()).toMatchObject({
    "content-type": "application/wasm",
    "content-encoding": "gzip",
    "cache-control": expect.stringContaining("immutable"),
  });
  const again = await request.get("./", { headers: { "if-none-match": index.etag } });
  expect(again.status()).toBe(304);
});

test("inline scripts are blocked, and violations and errors are noticed", async ({
  page,
  pageFaults,
}) => {
  await page.goto("./");
  await page.evaluate(() => {
    const script = document.createElement("script");
    script.textContent = "document.title = 'ran'";
    document.head.append(script);
    setTimeout(() => {
      throw new Error("on purpose");
    });
  });
  await expect.poll(() => pageFaults.join()).toMatch(/Content Security Policy.*on purpose/s);
  await expect(page).not.toHaveTitle("ran");
  pageFaults.length = 0;
});
