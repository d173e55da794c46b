// The page's end of the worker, for app/src/chain/thread.rs. Requests are answered in order.

export type Message = { progress: string } | { reply: string } | { failure: string };

interface Waiting {
  progress: (json: string) => void;
  resolve: (json: string) => void;
  reject: (cause: string) => void;
}

export class Thread {
  readonly #worker = new Worker(new URL("worker.js", document.baseURI), { type: "module" });
  readonly #waiting: Waiting[] = [];
  #stoppedBy: string | undefined;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Message>) => {
      if ("progress" in data) this.#waiting[0]?.progress(data.progress);
      else if ("reply" in data) this.#waiting.shift()?.resolve(data.reply);
      else this.stop(data.failure);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.stop(event.message || "it could not be loaded");
    };
  }

  ask(request: string, progress: Waiting["progress"]): Promise<string> {
    if (this.#stoppedBy !== undefined) return Promise.reject(this.#stoppedBy);
    this.#worker.postMessage(request);
    return new Promise((resolve, reject) => this.#waiting.push({ progress, resolve, reject }));
  }

  stop(cause: string): void {
    this.#stoppedBy = cause;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(cause);
  }
}
