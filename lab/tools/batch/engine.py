"""Steps many replies at once through a model in OpenVINO's format, with paged attention."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import openvino
from openvino._offline_transformations import paged_attention_transformation

# OpenVINO's CPU kernels fix this.
BLOCK_TOKENS = 32
STEP_TOKENS = 384
# After repeating this many tokens, a reply is guessed to repeat as many again.
REPEAT_TOKENS = 14


@dataclass(eq=False)
class Sequence:
    tokens: list[int]
    most_tokens: int
    # Given the next token's logits, the tokens to add. None of them ends the reply.
    choose: Callable[[Any], list[int]]
    blocks: list[int] = field(default_factory=list)
    computed: int = 0
    shared_blocks: int = 0
    ended: bool = False

    def guess(self) -> list[int]:
        """What followed the latest tokens before. Checking several costs little more than one."""
        text = "".join(map(chr, self.tokens))
        found = text.rfind(text[-REPEAT_TOKENS:], 0, -1)
        if found < 0:
            return []
        followed = self.tokens[found + REPEAT_TOKENS :][:REPEAT_TOKENS] * REPEAT_TOKENS
        return followed[: min(REPEAT_TOKENS, self.most_tokens - len(self.tokens) - 1)]

    def advance(self, tokens: list[int], logits: list[Any]) -> None:
        """Every token is sampled as usual, so a guess changes only the speed."""
        for token, row in zip(tokens, logits):
            if self.ended or self.tokens[self.computed] != token:
                return
            self.computed += 1
            if self.computed == len(self.tokens):
                chosen = self.choose(row)
                self.tokens += chosen
                self.ended |= not chosen or len(self.tokens) >= self.most_tokens

    def prefix_key(self, block: int) -> bytes:
        return hashlib.sha256(np.array(self.tokens[: (block + 1) * BLOCK_TOKENS]).data).digest()


class Blocks:
    """The attention cache. A free block keeps its prefix until it is needed for another."""

    def __init__(self, count: int) -> None:
        self.users = [0] * count
        self.free: OrderedDict[int, None] = OrderedDict.fromkeys(range(count))
        self.by_prefix: dict[bytes, int] = {}
        self.prefixes: dict[int, bytes] = {}

    def admit(self, sequence: Sequence) -> bool:
        needed = -(-sequence.most_tokens // BLOCK_TOKENS)
        if needed > len(self.free):
            return False
        # The last token is always computed, for its logits.
        for index in range((len(sequence.tokens) - 1) // BLOCK_TOKENS):
            if (block := self.by_prefix.get(sequence.prefix_key(index))) is None:
                break
            self.take(sequence, block)
        sequence.shared_blocks = len(sequence.blocks)
        sequence.computed = sequence.shared_blocks * BLOCK_TOKENS
        while len(sequence.blocks) < needed:
            block = next(iter(self.free))
            self.by_prefix.pop(self.prefixes.pop(block, b""), None)
            self.take(sequence, block)
        return True

    def take(self, sequence: Sequence, block: int) -> None:
        self.free.pop(block, None)
        self.users[block] += 1
        sequence.blocks.append(block)

    def share(self, sequence: Sequence) -> None:
        for index in range(sequence.shared_blocks, sequence.computed // BLOCK_TOKENS):
            key, block = sequence.prefix_key(index), sequence.blocks[index]
            if self.by_prefix.setdefault(key, block) == block:
                self.prefixes[block] = key
        sequence.shared_blocks = sequence.computed // BLOCK_TOKENS

    def release(self, sequence: Sequence) -> None:
        for block in reversed(sequence.blocks):
            self.users[block] -= 1
            if self.users[block] == 0:
                self.free[block] = None
                self.free.move_to_end(block, last=block in self.prefixes)


class Engine:
    def __init__(self, folder: Path, cache_tokens: int, threads: int) -> None:
        core = openvino.Core()
        model = core.read_model(folder / "openvino_model.xml")
        paged_attention_transformation(model)
        properties = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
        compiled = core.compile_model(model, "CPU", properties)
        self.request = compiled.create_infer_request()
        count = cache_tokens // BLOCK_TOKENS
        for port in compiled.inputs:
            if "_cache." in port.any_name:
                shape = [count, *(size.get_length() for size in list(port.partial_shape)[1:])]
                self.request.set_tensor(port, openvino.Tensor(port.element_type, shape))
        self.blocks = Blocks(count)
        self.waiting: list[Sequence] = []
        self.running: list[Sequence] = []

    def step(self) -> None:
        batch = self.schedule()
        if not batch:
            return
        logits = self.infer(batch)
        rows = iter(logits)
        for sequence, tokens in batch:
            sequence.advance(tokens, [next(rows) for _ in tokens])
            self.blocks.share(sequence)

    def schedule(self) -> list[tuple[Sequence, list[int]]]:
        """Each sequence of the next step, with the tokens to compute."""
        for sequence in [sequence for sequence in self.running if sequence.ended]:
            self.running.remove(sequence)
            self.blocks.release(sequence)
        # One prompt is read at a time, so that the next can share its beginning.
        while self.waiting and self.backlog() < STEP_TOKENS // 2:
            if not self.blocks.admit(self.waiting[0]):
                break
            self.running.append(self.waiting.pop(0))
        batch, room = [], STEP_TOKENS
        for sequence in self.running:
            tokens = (sequence.tokens[sequence.computed :] + sequence.guess())[: max(1, room)]
            batch.append((sequence, tokens))
            room -= len(tokens)
        return batch

    def backlog(self) -> int:
        return sum(len(sequence.tokens) - sequence.computed - 1 for sequence in self.running)

    def infer(self, batch: list[tuple[Sequence, list[int]]]) -> Any:
        spans = [range(one.computed, one.computed + len(tokens)) for one, tokens in batch]
        tokens = [token for _, tokens in batch for token in tokens]
        used = [-(-span.stop // BLOCK_TOKENS) for span in spans]
        blocks = [one.blocks[:count] for (one, _), count in zip(batch, used)]
        inputs = {
            "input_ids": np.array(tokens, np.int64),
            "position_ids": np.array([at for span in spans for at in span], np.int64),
            "past_lens": np.array([span.start for span in spans], np.int32),
            "subsequence_begins": np.cumsum([0, *map(len, spans)], dtype=np.int32),
            "block_indices": np.concatenate(blocks, dtype=np.int32),
            "block_indices_begins": np.cumsum([0, *map(len, blocks)], dtype=np.int32),
            "max_context_len": np.array(max(span.stop for span in spans), np.int32),
        }
        self.request.infer(inputs, share_outputs=True)
        return self.request.get_tensor("logits").data.reshape(len(tokens), -1)
