"""Fetches a model and prints its folder, then answers each line of texts with their tokens."""

import json
import sys
from pathlib import Path

from huggingface_hub import snapshot_download
from tokenizers import Tokenizer

MODEL_FILES = ["*.json", "*.jinja", "tokenizer.model", "model*.safetensors"]


def serve(model: str) -> None:
    folder = model if Path(model).is_dir() else snapshot_download(model, allow_patterns=MODEL_FILES)
    # The file as it is, which is what the served model follows too.
    tokenizer = Tokenizer.from_str((Path(folder) / "tokenizer.json").read_text("utf-8"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    print(json.dumps({"Ok": folder}), flush=True)
    for line in sys.stdin.buffer:
        encoded = tokenizer.encode_batch_fast(json.loads(line), add_special_tokens=False)
        print(json.dumps({"Ok": [text.ids for text in encoded]}), flush=True)


if __name__ == "__main__":
    try:
        serve(sys.argv[1])
    except Exception as error:  # noqa: BLE001 - the caller reports it
        print(json.dumps({"Err": str(error)}))
