"""Serves a model in OpenVINO's format as an OpenAI-compatible API, many replies at a time.

An evaluation has many independent questions, and a CPU answers a batch several times faster.
"""

import argparse
import asyncio
import json
from pathlib import Path
from typing import Any

import llguidance
import llguidance.hf
import numpy as np
from aiohttp import web
from engine import Engine, Sequence
from transformers import AutoTokenizer

# These are as for the product's own local model.
CONTEXT_TOKENS = 8192
REPLY_TOKENS = 2048
TOP_K = 40
JSON_SPACE = r"[ ]|\n{1,2}[ \t]{0,20}"

Json = dict[str, Any]


class Reply:
    """Samples one reply's tokens, under its schema if it has one."""

    def __init__(self, body: Json, vocabulary: Any) -> None:
        self.body = body
        self.vocabulary = vocabulary
        self.random = np.random.default_rng(body.get("seed"))
        self.tokens: list[int] = []
        self.text = ""
        self.stopped = False
        self.matcher: Any = None
        if "response_format" in body:
            schema = body["response_format"].get("json_schema", {}).get("schema", {})
            grammar = llguidance.LLMatcher.grammar_from_json_schema(
                schema, overrides={"whitespace_pattern": JSON_SPACE}
            )
            self.matcher = llguidance.LLMatcher(vocabulary, grammar)

    def choose(self, logits: Any) -> list[int]:
        chosen = [self.sample(logits)]
        self.stopped = chosen == [self.vocabulary.eos_token]
        if self.matcher and not self.stopped:
            self.matcher.consume_token(chosen[0])
            chosen += (forced := self.matcher.compute_ff_tokens())
            self.matcher.consume_tokens(forced)
            self.stopped = self.matcher.is_stopped()
        self.tokens += [token for token in chosen if token != self.vocabulary.eos_token]
        self.text = self.vocabulary.decode_str(self.tokens)
        for stop in self.body.get("stop", []):
            self.text, found, _ = self.text.partition(stop)
            self.stopped |= bool(found)
        return [] if self.stopped else chosen

    def sample(self, logits: Any) -> int:
        if self.matcher:
            allowed = np.frombuffer(self.matcher.compute_logit_bias(), np.uint8)
            logits = np.where(allowed[: len(logits)], logits, -np.inf)
        best = np.argpartition(-logits, TOP_K)[:TOP_K]
        best = best[np.argsort(-logits[best])]
        temperature = max(self.body.get("temperature", 1.0), 1e-4)
        odds = np.exp((logits[best].astype(float) - logits[best[0]]) / temperature)
        odds[np.cumsum(odds) - odds >= self.body.get("top_p", 1.0) * odds.sum()] = 0
        return int(self.random.choice(best, p=odds / odds.sum()))


class Server:
    def __init__(self, folder: Path, engine: Engine) -> None:
        self.engine = engine
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.vocabulary = llguidance.hf.from_tokenizer(self.tokenizer)
        self.work = asyncio.Event()

    async def run(self) -> None:
        while await self.work.wait():
            self.work.clear()
            while self.engine.waiting or self.engine.running:
                await asyncio.to_thread(self.engine.step)

    def prompt(self, messages: list[Json]) -> list[int]:
        """A last message from the assistant is the start of its reply."""
        begun = messages.pop()["content"] if messages[-1]["role"] == "assistant" else ""
        text = self.tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, tokenize=False
        )
        return list(self.tokenizer.encode(text + begun, add_special_tokens=False))

    async def answer(self, request: web.Request) -> web.Response:
        body = await request.json()
        prompt, reply = self.prompt(body["messages"]), Reply(body, self.vocabulary)
        if len(prompt) >= CONTEXT_TOKENS:
            return refusal(f"the prompt exceeds the context length of {CONTEXT_TOKENS} tokens")
        room = min(body.get("max_tokens", REPLY_TOKENS), REPLY_TOKENS, CONTEXT_TOKENS - len(prompt))
        sequence = Sequence(list(prompt), len(prompt) + room, reply.choose)
        self.engine.waiting.append(sequence)
        self.work.set()
        try:
            while not sequence.ended:
                await asyncio.sleep(0.1)
        finally:
            sequence.ended = True
        if reply.matcher and reply.matcher.is_error():
            return refusal(f"the schema cannot be used: {reply.matcher.get_error()}")
        choice = {
            "delta": {"content": reply.text},
            "finish_reason": "stop" if reply.stopped else "length",
        }
        usage = {"prompt_tokens": len(prompt), "completion_tokens": len(reply.tokens)}
        chunk = json.dumps({"choices": [choice], "usage": usage})
        return web.Response(text=f"data: {chunk}\n\ndata: [DONE]\n\n")


def refusal(message: str) -> web.Response:
    return web.json_response({"error": {"message": message}}, status=400)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="what `optimum-cli export openvino` wrote")
    parser.add_argument("--port", type=int, default=8001)
    parser.add_argument("--cache-tokens", type=int, default=80_000, help="for all replies together")
    parser.add_argument("--threads", type=int, default=0, help="0 uses every core")
    arguments = parser.parse_args()
    if arguments.cache_tokens < CONTEXT_TOKENS:
        parser.error(f"--cache-tokens must be at least {CONTEXT_TOKENS}")
    engine = Engine(arguments.folder, arguments.cache_tokens, arguments.threads)
    server = Server(arguments.folder, engine)
    app = web.Application()
    app.router.add_post("/v1/chat/completions", server.answer)
    runner = web.AppRunner(app, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", arguments.port).start()
    print(f"Serving on http://127.0.0.1:{arguments.port}/v1", flush=True)
    await server.run()


asyncio.run(main())
