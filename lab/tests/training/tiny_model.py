"""Writes a tiny, randomly initialised model with SmolLM2's tokenizer into the folder given."""

import sys

import torch
from huggingface_hub import snapshot_download
from transformers import LlamaConfig, LlamaForCausalLM

torch.manual_seed(0)
config = LlamaConfig(
    vocab_size=49152,
    hidden_size=64,
    intermediate_size=128,
    num_hidden_layers=2,
    num_attention_heads=2,
    max_position_embeddings=1024,
    initializer_range=0.2,
    tie_word_embeddings=True,
    bos_token_id=1,
    eos_token_id=2,
    # Not the default, which an import that overlooked it would take.
    rope_parameters={"rope_type": "default", "rope_theta": 10.0},
)
LlamaForCausalLM(config).save_pretrained(sys.argv[1])
snapshot_download(
    "HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns="tokenizer*.json", local_dir=sys.argv[1]
)
