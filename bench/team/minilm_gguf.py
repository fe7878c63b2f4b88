"""Writes all-MiniLM-L6-v2 as a GGUF file for llama-server: python minilm_gguf.py minilm.gguf

Needs: pip install gguf huggingface_hub numpy safetensors
"""

import json
import sys
from pathlib import Path

import gguf
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def fetch(name: str) -> Path:
    return Path(hf_hub_download("sentence-transformers/all-MiniLM-L6-v2", name))


def piece(token: str) -> str:
    """llama.cpp marks the start of a word, where WordPiece marks its continuation."""
    if token.startswith("[") and token.endswith("]"):
        return token
    return token[2:] if token.startswith("##") else "\u2581" + token


config = json.loads(fetch("config.json").read_text())
tokens = fetch("vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")

writer = gguf.GGUFWriter(sys.argv[1], "bert")
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_block_count(config["num_hidden_layers"])
writer.add_head_count(config["num_attention_heads"])
writer.add_layer_norm_eps(config["layer_norm_eps"])
writer.add_causal_attention(False)
writer.add_pooling_type(gguf.PoolingType.MEAN)
writer.add_tokenizer_model("bert")
writer.add_token_list([piece(token) for token in tokens])
writer.add_token_type_count(config["type_vocab_size"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
for name, tensor in load_file(fetch("model.safetensors")).items():
    if target := names.get_name(name, try_suffixes=(".weight", ".bias")):
        if not name.startswith("pooler"):
            writer.add_tensor(target, tensor)
writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
