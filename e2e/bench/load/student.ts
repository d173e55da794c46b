// One student's generation, as the requests that the page sends for it, and the model's side of them.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { escrow } from "../../support/generation.ts";
import { readCase } from "../../support/page.ts";

export const ACCESS_CODE = "load-test";
const MODEL_MILLISECONDS = 100;
const machine = readCase("escrow.json");
/** The machine, then a contract, its compile repair and its security repair. */
const REPLIES = [machine, escrow.misspelt, escrow.reentrant, escrow.clean];
const VERDICTS = [undefined, "does not compile", "reentrancy-eth", "clean"];

export interface Analysis {
  compiles: boolean;
  security: { findings?: { detector: string; impact: string }[]; reason?: string };
}

/** The mark makes each student's sources differ, and shows a reply that went to the wrong one. */
const replyFor = (step: number, mark: string): string => `${REPLIES[step]}// ${mark}\n`;

export async function scriptedReply(prompt: string): Promise<string> {
  const [step, mark] = prompt.split(/\s/, 2);
  await sleep(MODEL_MILLISECONDS);
  return replyFor(Number(step), mark);
}

function verdict({ compiles, security }: Analysis): string | undefined {
  if (!compiles) return "does not compile";
  if (security.findings?.length === 0) return "clean";
  return security.findings?.find(({ impact }) => impact === "High")?.detector ?? security.reason;
}

export class Student {
  readonly #url: string;
  readonly #id = crypto.randomUUID();
  /** How often the answer was 429. */
  turnedAway = 0;
  readonly analysisSeconds: number[] = [];

  constructor(url: string) {
    this.#url = url;
  }

  /** It throws if any answer is missing, wrong or another student's. */
  async generate(): Promise<void> {
    let last = "";
    for (const step of REPLIES.keys()) {
      last = await this.#chat(`${step} ${this.#id}\n${machine}\n${last}`);
      assert.equal(last.trim(), replyFor(step, this.#id).trim());
      if (VERDICTS[step]) assert.equal(verdict(await this.analyze(last)), VERDICTS[step]);
    }
    const file = { fsmScgShared: 1, draft: { name: this.#id, requirement: last, text: machine } };
    const { id } = await (await this.#post("api/links", file)).json();
    assert.deepEqual(await (await fetch(`${this.#url}api/links/${id}`)).json(), file);
  }

  async analyze(source: string, signal?: AbortSignal): Promise<Analysis> {
    const started = performance.now();
    const response = await this.#post("api/analyze", { source }, signal);
    assert.equal(response.headers.get("x-cache"), "miss");
    this.analysisSeconds.push((performance.now() - started) / 1000);
    return response.json();
  }

  async #chat(content: string): Promise<string> {
    const response = await this.#post("api/chat", { messages: [{ role: "user", content }] });
    const end = (await response.text()).trimEnd().split("\n").at(-1) ?? "";
    const { done } = JSON.parse(end);
    assert.ok(done, end);
    return done.text;
  }

  async #post(route: string, body: object, signal?: AbortSignal): Promise<Response> {
    const headers = { "content-type": "application/json", "x-access-code": ACCESS_CODE, "x-client-id": this.#id };
    for (;;) {
      const response = await fetch(this.#url + route, { method: "POST", headers, body: JSON.stringify(body), signal });
      if (response.ok) return response;
      assert.equal(response.status, 429, await response.text());
      const seconds = Number(response.headers.get("retry-after"));
      assert.ok(seconds >= 1, "a 429 has no Retry-After");
      this.turnedAway++;
      await sleep(seconds * 1000);
    }
  }
}
