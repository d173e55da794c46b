// Finds things on the diagram, and reads their real boxes from the DOM.
import type { Locator, Page } from "@playwright/test";

export interface Point {
  x: number;
  y: number;
}

export class Canvas {
  readonly page: Page;
  readonly surface: Locator;

  constructor(page: Page) {
    this.page = page;
    this.surface = page.getByRole("listbox", { name: "State diagram" });
  }

  state(name: string): Locator {
    return this.surface.getByRole("option", { name: new RegExp(`^State ${name}($|,| \\()`) });
  }

  transition(action: string): Locator {
    return this.surface.getByRole("option", { name: `Transition ${action}:` });
  }

  tool(name: string): Locator {
    return this.page.locator(".diagram").getByRole("button", { name, exact: true });
  }

  /** What a screen reader is told of each state and transition, without its mark. */
  async names(filter = ""): Promise<string[]> {
    const titles = await this.surface.locator(`[role=option]${filter} > title`).allTextContents();
    return titles.map((title) => title.replace(/ \(\w+\)$/, ""));
  }

  selected(): Promise<string[]> {
    return this.names("[aria-selected=true]");
  }

  /** A place on the screen, in pixels from the canvas's top left corner. */
  async at(x: number, y: number): Promise<Point> {
    const corner = await this.surface.evaluate((it) => it.getBoundingClientRect().toJSON() as Point);
    return { x: corner.x + x, y: corner.y + y };
  }

  async centre(target: Locator | Point): Promise<Point> {
    if ("x" in target) return target;
    return target.evaluate((it) => {
      const { x, y, width, height } = (it.querySelector(".box") ?? it).getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    });
  }

  handle(end: "new" | "source" | "target"): Locator {
    return this.surface.locator(`.diagram-handle[data-end=${end}]`).last();
  }

  async drag(from: Locator | Point, to: Locator | Point): Promise<void> {
    const [start, end] = [await this.centre(from), await this.centre(to)];
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 4 });
    await this.page.mouse.up();
  }

  /** Where each box is in the picture, whatever the view, by its first line of text. */
  places(): Promise<Record<string, Point>> {
    return this.surface.locator(".box").evaluateAll((boxes: SVGRectElement[]) => {
      const place = (box: SVGRectElement) => {
        const { x, y, width, height } = box.getBBox();
        const name = box.parentElement?.querySelector("text")?.textContent ?? "";
        return [name, { x: x + width / 2, y: y + height / 2 }] as const;
      };
      return Object.fromEntries(boxes.map(place));
    });
  }

  /** Boxes on one another or out of view, and text outside its box or too small to read. */
  flaws(): Promise<string[]> {
    return this.surface.evaluate(async (surface) => {
      await document.fonts.ready;
      const holds = (a: DOMRect, b: DOMRect) =>
        a.left <= b.left && a.top <= b.top && a.right >= b.right && a.bottom >= b.bottom;
      const meet = (a: DOMRect, b: DOMRect) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
      const parts = [...surface.querySelectorAll(".box")].map((box) => ({
        name: box.parentElement?.firstChild?.textContent,
        rect: box.getBoundingClientRect(),
        texts: [...(box.parentElement?.querySelectorAll("text") ?? [])].map((it) => it.getBoundingClientRect()),
      }));
      return parts.flatMap(({ name, rect, texts }, index) => [
        ...parts.slice(0, index).flatMap((it) => (meet(it.rect, rect) ? `${name} is on ${it.name}` : [])),
        ...(holds(surface.getBoundingClientRect(), rect) ? [] : [`${name} is out of view`]),
        ...(texts.every((text) => holds(rect, text)) ? [] : [`${name} spills its text`]),
        ...(texts.every((text) => text.height >= 7) ? [] : [`${name} is too small`]),
      ]);
    });
  }
}
