"""Prints a model's mean loss on the replies of a file's one conversation, without our code."""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

model = AutoModelForCausalLM.from_pretrained(sys.argv[1], dtype=torch.float32)
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
ids, labels = [], []
for turn in json.loads(Path(sys.argv[2]).read_text())["messages"]:
    parts = [f"<|im_start|>{turn['role']}\n", turn["content"] + "<|im_end|>", "\n"]
    for part, counts in zip(parts, [False, turn["role"] == "assistant", False]):
        tokens = tokenizer.encode(part)
        ids += tokens
        labels += tokens if counts else [-100] * len(tokens)
print(model(torch.tensor([ids]), labels=torch.tensor([labels])).loss.item())
