// axe on the screen as it stands, in both themes.
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Checks the screen as it stands, and then only its colours in the other theme. */
export async function audit(page: Page, screen: string): Promise<void> {
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    const { violations } = await (colorScheme === "dark" ? axe.withTags("cat.color").disableRules("color-contrast-enhanced") : axe).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const found = serious.flatMap(({ id, nodes }) => nodes.map((it) => `${id}: ${it.html} ${it.failureSummary}`));
    expect.soft(found, `${screen}, ${colorScheme}`).toEqual([]);
    if (process.env.SCREENSHOTS) {
      await page.screenshot({ path: `${process.env.SCREENSHOTS}/${page.viewportSize()?.width}-${colorScheme}-${screen}.png` });
    }
  }
  expect.soft(await page.locator(".shell").evaluate((it) => it.scrollWidth - it.clientWidth), screen).toBe(0);
}
