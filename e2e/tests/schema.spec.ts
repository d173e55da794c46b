import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { Ajv } from "ajv";

const root = join(import.meta.dirname, "../..");
const load = (path: string) => JSON.parse(readFileSync(join(root, path), "utf8")) as object;
const validate = new Ajv({ formats: { int32: true } }).compile(load("public/smartfsm.schema.json"));

test("the cases and the examples follow the published schema", () => {
  const paths = globSync(["cases/*.json", "examples/*/machine.json"], { cwd: root });
  expect(paths.length).toBeGreaterThanOrEqual(16);
  for (const path of paths) {
    validate(load(path));
    expect(validate.errors, path).toBeNull();
  }
});

test("the schema refuses what is not a machine", () => {
  for (const fault of [
    { initialState: undefined },
    { states: [{ name: "Open", transitions: [{ trigger: "Paid" }] }] },
    { states: [{ name: "Open", final: "yes" }] },
    { events: [7] },
    { constructor: 7 },
    { properties: [{ kind: "onlyAfter", a: { action: "pay" } }] },
  ]) {
    expect(validate({ ...load("cases/escrow.json"), ...fault }), JSON.stringify(fault)).toBe(false);
  }
});
