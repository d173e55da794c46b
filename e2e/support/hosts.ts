// What may stand between the page and a browser: a static host, a reverse proxy, another site.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request as forward, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { launchOptions } from "./browser.ts";
import { binary } from "./server.ts";

/** Chromium takes this name to loopback, but treats it as plain HTTP on a network. */
export const LAN_NAME = "class.test";
export const onLan = {
  ...launchOptions,
  args: [...(launchOptions.args ?? []), "--no-proxy-server", `--host-resolver-rules=MAP ${LAN_NAME} 127.0.0.1`],
};

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Host extends Disposable {
  /** Ends in a slash. */
  url: string;
}

/** `answer` sees each address without `prefix`. Nothing outside that is found. */
async function listen(name: string, prefix: string, answer: RequestListener): Promise<Host> {
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(prefix)) return void response.writeHead(404).end();
    request.url = request.url.slice(prefix.length - 1);
    answer(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://${name}:${(server.address() as AddressInfo).port}${prefix}`;
  return { url, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

/** Serves what `fsm-scg page` writes to `folder`, and nothing else. */
export function staticHost(folder: string): Promise<Host> {
  execFileSync(binary, ["page", "--out", folder], { stdio: "pipe" });
  return listen(LAN_NAME, "/~teacher/fsm/", (request, response) => {
    const path = (request.url ?? "").split("?")[0].replace(/\/$/, "/index.html");
    readFile(join(folder, path)).then(
      (content) => response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(content),
      () => response.writeHead(404, { "content-type": "text/html" }).end("<h1>Not Found</h1>"),
    );
  });
}

/** The server is asked for late, since it must first be told the proxy's address. */
export function reverseProxy(server: () => string): Promise<Host> {
  return listen(LAN_NAME, "/course/fsm/", (request, response) => {
    const { method, headers, url: path } = request;
    const onward = forward(server(), { method, headers, path }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.pipe(response);
    });
    onward.on("error", () => response.destroy());
    response.on("close", () => onward.destroy());
    request.pipe(onward);
  });
}

export function coursePage(html: string): Promise<Host> {
  return listen("localhost", "/", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
}
