"""Embeds words with all-MiniLM-L6-v2, as the starting rows of the trainer beside it.

Reads one word a line, and writes for each a unit row of 256 little-endian float32s.
Needs: pip install numpy onnxruntime tokenizers huggingface_hub
"""

import sys

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 256
BATCH = 128

type Matrix = NDArray[np.float32]


def unit(rows: Matrix) -> Matrix:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def embed(words: list[str]) -> Matrix:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the same sums on any number of cores
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    # Words of one length in tokens share a batch, so that none needs padding.
    tokens = [tokenizer.encode(word).ids for word in words]
    lengths = np.array([len(ids) for ids in tokens])
    rows = np.empty((len(words), 384), np.float32)
    for length in np.unique(lengths):
        same = np.flatnonzero(lengths == length)
        for batch in np.split(same, range(BATCH, len(same), BATCH)):
            ids = np.array([tokens[i] for i in batch])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            rows[batch] = session.run(None, inputs)[0].mean(axis=1)
    return unit(rows)


def reduce(rows: Matrix) -> Matrix:
    """Centers the rows and projects them on their principal components."""
    centered = rows.astype(np.float64) - rows.mean(axis=0)
    components = np.linalg.eigh(centered.T @ centered)[1][:, -DIMENSIONS:]
    components *= np.sign(components[0])  # each library picks its own signs
    # A rotation spreads the variance evenly, as one int8 scale for all components needs.
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(DIMENSIONS, DIMENSIONS)))[0]
    return unit((centered @ components @ rotation).astype(np.float32))


if __name__ == "__main__":
    sys.stdout.buffer.write(reduce(embed(sys.stdin.read().split())).astype("<f4").tobytes())
