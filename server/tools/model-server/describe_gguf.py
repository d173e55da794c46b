"""Prints, as JSON, what a GGUF file says about how to prompt its model."""

import json
import sys
from typing import Any

from gguf import GGUFReader


def describe(path: str) -> dict[str, Any]:
    reader = GGUFReader(path)

    def field(name: str) -> Any:
        found = reader.get_field(name)
        return found.contents() if found else None

    tokens = field("tokenizer.ggml.tokens") or []

    def token(number: int | None) -> str | None:
        return tokens[number] if number is not None and 0 <= number < len(tokens) else None

    ends = [field("tokenizer.ggml.eos_token_id"), field("tokenizer.ggml.eot_token_id")]
    ends += field("tokenizer.ggml.eos_token_ids") or []
    return {
        "template": field("tokenizer.chat_template"),
        "vocabulary": field("tokenizer.ggml.model"),
        "pre_tokenizer": field("tokenizer.ggml.pre"),
        "start_token": token(field("tokenizer.ggml.bos_token_id")),
        "adds_start_token": field("tokenizer.ggml.add_bos_token"),
        "stop_tokens": [text for text in map(token, ends) if text],
        "context": field(f"{field('general.architecture')}.context_length"),
        "parameters": sum(int(tensor.n_elements) for tensor in reader.tensors),
    }


if __name__ == "__main__":
    json.dump(describe(sys.argv[1]), sys.stdout)
