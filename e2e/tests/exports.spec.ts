// Loads what `fsm-scg export` writes in the real Mermaid, XState and Graphviz, and in an XML parser.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, type Page } from "@playwright/test";
import type { Mermaid } from "mermaid";
import { createMachine, getNextSnapshot } from "xstate";
import { binary } from "../support/server.ts";

interface Transition {
  trigger: string;
  target: string;
  action: string;
  condition?: string;
}

interface Machine {
  contractName: string;
  initialState: string;
  states: { name: string; final?: boolean; transitions: Transition[] }[];
}

const root = join(import.meta.dirname, "../..");
const read = (path: string) => JSON.parse(readFileSync(join(root, path), "utf8"));

/** Rings of states, in which each awkward piece is once a state and once each part of a label. */
function awkwardMachines(): Machine[] {
  const pieces: string[] = read("cases/names/awkward.json");
  const size = 15;
  return Array.from({ length: Math.ceil(pieces.length / size) }, (_, ring) => {
    const names = pieces.slice(ring * size, (ring + 1) * size);
    const states = names.map((name, index) => {
      const target = names[(index + 1) % names.length];
      return { name, transitions: [{ trigger: name, target, action: name, condition: name }] };
    });
    return { contractName: `Ring ${ring}: "<b>&`, initialState: names[0], states };
  });
}

const examples = readdirSync(join(root, "examples")).filter((name) => !name.includes("."));
const cases = ["escrow", "isolated-state", "self-loops", "awkward-names"];
const machines: Machine[] = [
  ...examples.map((name) => read(`examples/${name}/machine.json`)),
  ...cases.map((name) => read(`cases/${name}.json`)),
  ...awkwardMachines(),
];

function exported(machine: Machine, format: string): string {
  const options = { input: JSON.stringify(machine), encoding: "utf8", stdio: "pipe" } as const;
  return execFileSync(binary, ["export", "-", "--to", format], options);
}

const transitionsOf = (machine: Machine) => machine.states.flatMap((state) => state.transitions);

/** Renderers wrap lines where they like. */
const squeezed = (text: string) => text.replace(/\s/g, "");

function expectShown(shown: string[], wanted: string[], machine: Machine) {
  const all = squeezed(shown.join(""));
  const missing = wanted.filter((text) => !all.includes(squeezed(text)));
  expect.soft(missing, machine.contractName).toEqual([]);
}

/** Finds elements by name in an XML document, which must be well formed and free of HTML. */
async function parseXml(page: Page, xml: string) {
  const elements = await page.evaluate((xml) => {
    const parsed = new DOMParser().parseFromString(xml, "application/xml");
    return [...parsed.querySelectorAll("*")].map((element) => ({
      tag: element.localName,
      text: element.textContent,
      attributes: Object.fromEntries([...element.attributes].map((it) => [it.name, it.value])),
    }));
  }, xml);
  const named = (...tags: string[]) => elements.filter(({ tag }) => tags.includes(tag));
  expect(named("parsererror", "img", "b", "br", "script")).toEqual([]);
  return named;
}

test("Mermaid draws every name as text", async ({ page }) => {
  await page.addScriptTag({ path: join(root, "e2e/node_modules/mermaid/dist/mermaid.min.js") });
  for (const [index, machine] of machines.entries()) {
    const drawing = await page.evaluate(
      async ({ id, text }) => {
        const { mermaid } = window as unknown as { mermaid: Mermaid };
        await mermaid.parse(text);
        document.body.innerHTML = (await mermaid.render(id, text)).svg;
        const texts = (selector: string) =>
          [...document.querySelectorAll(selector)].map((element) => element.textContent);
        return { states: texts(".node"), labels: texts(".edgeLabel"), markup: texts("img, b") };
      },
      { id: `drawing${index}`, text: exported(machine, "mermaid") },
    );
    expect(drawing.markup).toEqual([]);
    const states = drawing.states.map(squeezed).filter(Boolean);
    expect.soft(states.sort()).toEqual(machine.states.map(({ name }) => squeezed(name)).sort());
    const labels = transitionsOf(machine).map(({ trigger, condition, action }) =>
      condition ? `${trigger} [${condition}] / ${action}` : `/ ${action}`,
    );
    expectShown(drawing.labels, labels, machine);
  }
});

test("XState takes every transition", () => {
  for (const machine of machines) {
    const config = JSON.parse(exported(machine, "xstate"));
    const nameOf = (key: string) => config.states[key].meta?.smartfsm.name ?? key;
    const walked = [];
    const logic = createMachine(config);
    expect(nameOf(config.initial)).toBe(machine.initialState);
    for (const [key, node] of Object.entries(logic.states)) {
      for (const [type, branches] of node.transitions) {
        for (const branch of branches) {
          const guards = branches.map(({ guard }) => [guard, () => guard === branch.guard]);
          const guarded = logic.provide({ guards: Object.fromEntries(guards) });
          const from = guarded.resolveState({ value: key, context: {} });
          const to = getNextSnapshot(guarded, from, { type });
          const action = branch.meta.smartfsm.action ?? type;
          walked.push([nameOf(key), action, nameOf(to.value as string), to.status === "done"]);
        }
      }
    }
    const halts = (name: string) =>
      machine.states.some((it) => it.name === name && it.final && !it.transitions.length);
    const expected = machine.states.flatMap(({ name, transitions }) =>
      transitions.map(({ action, target }) => [name, action, target, halts(target)]),
    );
    expect(walked.sort()).toEqual(expected.sort());
  }
});

test("Graphviz draws every name as text", async ({ page }) => {
  for (const machine of machines) {
    const input = exported(machine, "dot");
    const named = await parseXml(page, execFileSync("dot", ["-Tsvg"], { input, encoding: "utf8" }));
    const edges = named("g").filter(({ attributes }) => attributes.class === "edge");
    const transitions = transitionsOf(machine);
    expect(edges.length).toBeGreaterThan(transitions.length);
    const labels = transitions.map((it) => it.action + (it.condition ? `[${it.condition}]` : ""));
    const shown = named("text").map(({ text }) => text);
    expectShown(shown, [...machine.states.map(({ name }) => name), ...labels], machine);
  }
});

test("SCXML is well formed, and its transitions lead to the right states", async ({ page }) => {
  for (const machine of machines) {
    const named = await parseXml(page, exported(machine, "scxml"));
    const states = named("state", "final").map(({ attributes }) => attributes);
    const names = new Map(states.map((state) => [state.id, state["fsm:name"] ?? state.id]));
    expect([...names.values()]).toEqual(machine.states.map(({ name }) => name));
    expect(names.get(named("scxml")[0].attributes.initial)).toBe(machine.initialState);
    const targets = named("transition").map(({ attributes }) => names.get(attributes.target));
    expect(targets).toEqual(transitionsOf(machine).map(({ target }) => target));
  }
});

test("SVG is well formed, and shows every name as text", async ({ page }) => {
  for (const machine of machines) {
    const named = await parseXml(page, exported(machine, "svg"));
    const names = machine.states.map(({ name }) => name);
    const actions = transitionsOf(machine).map(({ action }) => action);
    const shown = named("text").map(({ text }) => text);
    expectShown(shown, [...names, ...actions], machine);
  }
});
