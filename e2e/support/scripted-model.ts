// An OpenAI-compatible server on loopback that answers from a queue of replies.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

const CHUNK_CHARACTERS = 40;

export interface ChatRecord {
  body: { model: string; messages: { role: string; content: string }[]; [key: string]: unknown };
  /** The text of all its messages. */
  prompt: string;
  /** The client left before the reply was finished. */
  hungUp: boolean;
}

type Script = (response: ServerResponse) => void | Promise<void>;

export class ScriptedModel {
  /** What it lists as its models. The server under test asks once. */
  models = ["scripted", "second"];
  readonly requests: ChatRecord[] = [];
  /** Answers whatever no queued reply is left for. */
  otherwise?: (prompt: string) => Promise<string>;
  readonly #queue: Script[] = [];
  readonly #server = createServer((request, response) => {
    this.#answer(request, response).catch(() => response.destroy());
  });

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, "127.0.0.1"), "listening");
    return model;
  }

  /** For `--llm-url`. */
  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  /** How many queued replies have not been asked for. */
  get pending(): number {
    return this.#queue.length;
  }

  /** Queues one whole reply for each text. */
  reply(...texts: string[]): void {
    for (const text of texts) this.#queue.push((response) => finish(response, text, "stop"));
  }

  /** Queues a reply that reaches the output limit after `text`. */
  cutOff(text: string): void {
    this.#queue.push((response) => finish(response, text, "length"));
  }

  /** Queues a reply that sends `text` and then an error. */
  failAfter(text: string, message = "The model fell over"): void {
    this.#queue.push((response) => {
      stream(response, text);
      send(response, { error: { message } });
      response.end();
    });
  }

  /** Queues an HTTP error. */
  refuse(status: number, message: string): void {
    this.#queue.push((response) => refuse(response, status, message));
  }

  /** Queues a reply that sends `text` and stays open until `release` sends the rest. */
  hold(text: string): { release(rest?: string): void } {
    const rest = Promise.withResolvers<string>();
    this.#queue.push(async (response) => {
      stream(response, text);
      finish(response, await rest.promise, "stop");
    });
    return { release: (more = "") => rest.resolve(more) };
  }

  async stop(): Promise<void> {
    this.#server.closeAllConnections();
    await new Promise((resolve) => this.#server.close(resolve));
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url === "/v1/models") {
      response.end(JSON.stringify({ data: this.models.map((id) => ({ id })) }));
      return;
    }
    const body = (await json(request)) as ChatRecord["body"];
    const prompt = body.messages.map((message) => message.content).join("\n");
    const record = { body, prompt, hungUp: false };
    this.requests.push(record);
    response.on("close", () => (record.hungUp = !response.writableEnded));
    const script = this.#queue.shift();
    if (!script && this.otherwise) return finish(response, await this.otherwise(prompt), "stop");
    // A status that is never retried, so that a missing reply fails at once.
    await (script ? script(response) : refuse(response, 410, "The script has no reply left"));
  }
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status).end(JSON.stringify({ error: { message } }));
}

function send(response: ServerResponse, event: object): void {
  response.write(`data: ${JSON.stringify(event)}\n\n`);
}

function stream(response: ServerResponse, text: string): void {
  if (!response.headersSent) {
    response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
  }
  const characters = [...text];
  for (let start = 0; start < characters.length; start += CHUNK_CHARACTERS) {
    const content = characters.slice(start, start + CHUNK_CHARACTERS).join("");
    send(response, { choices: [{ delta: { content } }] });
  }
}

function finish(response: ServerResponse, text: string, reason: string): void {
  stream(response, text);
  send(response, { choices: [{ delta: {}, finish_reason: reason }] });
  response.end("data: [DONE]\n\n");
}
