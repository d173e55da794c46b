// Counts crossings in what is drawn: by the page, and by dagre for boxes of the same sizes.
import dagre from "@dagrejs/dagre";
import type { Page } from "@playwright/test";
import type { Machine } from "./machines.ts";

interface Point {
  x: number;
  y: number;
}

export async function crossings(page: Page, machine: Machine) {
  const { lines, sizes } = await page.evaluate(() => {
    const lines = [...document.querySelectorAll<SVGPathElement>(".diagram-edge .line")].map((path) => {
      const length = path.getTotalLength();
      const steps = Math.ceil(length / 6);
      return Array.from({ length: steps + 1 }, (_, step) => {
        const { x, y } = path.getPointAtLength((length * step) / steps);
        return { x, y };
      });
    });
    const sizes = [...document.querySelectorAll<SVGRectElement>(".diagram .box")].map((box) => {
      const { width, height } = box.getBBox();
      return { width, height };
    });
    return { lines, sizes };
  });

  // The page draws every state's box, then every label's, each in the machine's order.
  const graph = new dagre.graphlib.Graph({ multigraph: true }).setGraph({});
  for (const { name } of machine.states) graph.setNode(name, sizes.shift());
  for (const { name, transitions } of machine.states) {
    for (const { target, action } of transitions) {
      graph.setEdge(name, target, { ...sizes.shift(), labelpos: "c" }, action);
    }
  }
  dagre.layout(graph);
  const theirs = graph.edges().map((edge) => graph.edge(edge).points as Point[]);
  if (lines.length !== theirs.length + 1) throw new Error("The page did not draw every transition");
  return { ours: count(lines), dagre: count(theirs) };
}

function count(lines: Point[][]): number {
  const pieces = lines.flatMap((points, line) =>
    points.slice(1).map((to, at) => {
      const from = points[at];
      return { line, from, to, top: Math.min(from.y, to.y), bottom: Math.max(from.y, to.y) };
    }),
  );
  pieces.sort((a, b) => a.top - b.top);
  const isLeft = ({ from, to }: (typeof pieces)[0], point: Point) =>
    (to.x - from.x) * (point.y - from.y) > (to.y - from.y) * (point.x - from.x);
  // Lines that only share an end do not cross.
  const ends = new Set(lines.flatMap((points) => [points[0], points[points.length - 1]]));
  const meet = (a: Point[], b: Point[]) =>
    a.some((p) => ends.has(p) && b.some((q) => Math.hypot(p.x - q.x, p.y - q.y) < 0.01));
  let total = 0;
  pieces.forEach((a, index) => {
    for (let next = index + 1; next < pieces.length && pieces[next].top <= a.bottom; next++) {
      const b = pieces[next];
      const cross = isLeft(a, b.from) !== isLeft(a, b.to) && isLeft(b, a.from) !== isLeft(b, a.to);
      if (a.line !== b.line && cross && !meet([a.from, a.to], [b.from, b.to])) total++;
    }
  });
  return total;
}
