"""The sentence embedding, loaded once for the components that use it."""

from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from .base import embedding_file

MOST_TOKENS = 128
STAND_INS = {
    "@feature": "income",
    "@value": "married",
    "@number": "5000",
    "@approved": "approved",
    "@rejected": "rejected",
    "@case": "application 12",
    "@option": "option 2",
    "@system": "census",
    "@nothing": "?",
}
"""The network knows no placeholders, so each is read as a word of its kind."""


def embed(text: str) -> Any:
    """One row of length 1. Texts go one at a time, since the network quantises each batch as a whole."""
    tokenizer, network = _loaded()
    ids = np.array([tokenizer.encode(" ".join(STAND_INS.get(word, word) for word in text.split())).ids], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    mean = network.run(None, inputs)[0].mean(axis=1)
    return mean / np.linalg.norm(mean)


@cache
def _loaded() -> tuple[Any, Any]:
    tokenizer = Tokenizer.from_file(embedding_file("tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return tokenizer, onnxruntime.InferenceSession(embedding_file("onnx/model_quantized.onnx"), options)
