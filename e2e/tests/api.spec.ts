// The HTTP API as other programs meet it: its OpenAPI description, and the previews of links.
import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test as base } from "../support/fixtures.ts";
import { escrow } from "../support/generation.ts";
import { readCase } from "../support/page.ts";

const test = base.extend({
  extraHTTPHeaders: ({ server }, use) =>
    expect
      .poll(() => server.log())
      .toMatch(/#teacher=\w+\n/)
      .then(() => use({ "x-access-code": /#teacher=(\w+)/.exec(server.log())![1] })),
});

const file = (name: string, requirement: string) => ({ fsmScgShared: 1, draft: { name, requirement, text: "{}" } });

test("every route's request and answer follow the OpenAPI description", async ({ request, model }) => {
  const { paths, components } = await (await request.get("api/openapi.json")).json();
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const follows = (schema: object, value: unknown) =>
    expect(ajv.validate({ ...schema, components }, value), ajv.errorsText()).toBe(true);
  const untried = new Set(Object.keys(paths).flatMap((path) => Object.keys(paths[path]).map((it) => `${it} ${path}`)));

  async function call(method: string, path: string, { data, id = "" }: { data?: object; id?: string } = {}) {
    const { requestBody, responses } = paths[path][method];
    if (requestBody) follows(requestBody.content["application/json"].schema, data);
    const response = await request.fetch(path.slice(1).replace("{id}", id), { method, data });
    const { content } = responses[response.ok() ? response.status() : "default"];
    const values = (await response.text()).split("\n").filter(Boolean).map((line) => JSON.parse(line));
    expect(values.length > 0).toBe(content !== undefined);
    for (const value of values) follows(content[response.headers()["content-type"]].schema, value);
    if (response.ok()) untried.delete(`${method} ${path}`);
    return values.at(-1);
  }

  const chat = { data: { messages: [{ role: "user", content: "Hi" }] } };
  model.reply("Yes");
  await call("post", "/api/chat", chat);
  for (const source of [escrow.misspelt, escrow.reentrant]) await call("post", "/api/analyze", { data: { source } });
  await call("post", "/api/compile", { data: { source: escrow.clean } });
  await call("post", "/api/prove", { data: { source: escrow.unguarded, fsm: JSON.parse(readCase("escrow.json")) } });
  const { id } = await call("post", "/api/links", { data: file("Escrow", "") });
  await call("put", "/api/teacher/tokens", { data: { cap: null } });

  model.hold("Never finished");
  const held = call("post", "/api/chat", chat);
  await expect.poll(() => model.pending).toBe(0);
  for (const path of Object.keys(paths).filter((path) => paths[path].get)) await call("get", path, { id });
  const { jobs } = await call("get", "/api/teacher");
  await call("delete", "/api/teacher/jobs/{id}", { id: jobs[0].id });
  expect((await held).failed.kind).toBe("stopped");
  await call("delete", "/api/links/{id}", { id });
  expect((await call("get", "/api/links/{id}", { id })).kind).toBe("refused");
  expect([...untried]).toEqual([]);
});

test.describe("without scripts", () => {
  test.use({ javaScriptEnabled: false });

  test("a short link has a title and a description, in which markup stays text", async ({ page, request }) => {
    const markup = `"></title><img src=x> 托管 & <!--`;
    const created = await request.post("api/links", { data: file(markup, `Line one\r\n${markup}`) });
    const { id } = await created.json();
    await page.goto(`./?g=${id}`);
    await expect(page).toHaveTitle(`${markup} · FSM-SCG`);
    await expect(page.locator("[property='og:title']")).toHaveAttribute("content", markup);
    await expect(page.locator("[property='og:description']")).toHaveAttribute("content", `Line one ${markup}`);
    await expect(page.locator("[name=description]")).toHaveAttribute("content", `Line one ${markup}`);
    await expect(page.locator("img")).toHaveCount(0);

    await request.delete(`api/links/${id}`);
    await page.reload();
    await expect(page).toHaveTitle("FSM-SCG");
  });
});
