"""The multilingual sentence embedding: a small BERT, run with NumPy, since its publisher's file needs no more."""

import json
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

Floats = NDArray[np.float32]
LAYERS, HEADS, WIDTH = 12, 12, 384
MOST_TOKENS = 128
TOKENS_AT_ONCE = 512
WORDS_AT_ONCE = 20_000
WORDS = "embeddings.word_embeddings.weight"
SPECIAL_TOKENS = 4


def cut_down(source: Path, target: Path, letters: Iterable[str]) -> None:
    """Copy the model with only the word pieces that are made of these letters. The others take 250 MB to look up."""
    allowed, table = {*letters, "▁"}, json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    pieces = table["model"]["vocab"]
    kept = [at for at, (piece, _) in enumerate(pieces) if at < SPECIAL_TOKENS or allowed.issuperset(piece)]
    table["model"]["vocab"] = [pieces[at] for at in kept]
    table |= {"added_tokens": table["added_tokens"][:SPECIAL_TOKENS], "padding": None, "truncation": None}
    (target / "tokenizer.json").write_text(json.dumps(table), encoding="utf-8")
    parts = groupby(kept, lambda at: at // WORDS_AT_ONCE)
    np.save(target / "words.npy", np.vstack([_word_vectors(source, np.array(list(rows))) for _, rows in parts]))
    with safe_open(source / "model.safetensors", "np") as stored:
        others = {name: stored.get_tensor(name) for name in stored.keys() if name != WORDS}  # noqa: SIM118
    np.savez(target / "layers.npz", **others)


def _word_vectors(source: Path, rows: NDArray[np.int64]) -> NDArray[np.float16]:
    """The file is opened for each part, since all that has been read of it stays in memory while it is open."""
    with safe_open(source / "model.safetensors", "np") as stored:
        return np.asarray(stored.get_slice(WORDS)[int(rows[0]) : int(rows[-1]) + 1][rows - rows[0]], np.float16)


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        with np.load(folder / "layers.npz") as stored:
            self._weights: dict[str, Floats] = dict(stored)

    def embed(self, texts: Sequence[str]) -> Floats:
        """A row of length 1 for each. Texts with equally many tokens go together, so none is padded."""
        ids = [self._tokenizer.encode(text).ids[:MOST_TOKENS] for text in texts]
        rows = np.empty((len(texts), WIDTH), np.float32)
        for length, group in groupby(sorted(range(len(ids)), key=lambda at: len(ids[at])), lambda at: len(ids[at])):
            places, step = list(group), TOKENS_AT_ONCE // length
            for some in (places[start : start + step] for start in range(0, len(places), step)):
                rows[some] = self._mean_states(np.array([ids[at] for at in some]))
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))

    def _mean_states(self, ids: NDArray[np.int64]) -> Floats:
        (count, length), weights = ids.shape, self._weights
        states = self._words[ids] + weights["embeddings.position_embeddings.weight"][:length]
        states = states.reshape(-1, WIDTH) + weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalised(states, "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            query, key, value = (
                self._dense(states, f"{layer}.attention.self.{part}").reshape(count, length, HEADS, -1).swapaxes(1, 2)
                for part in ("query", "key", "value")
            )
            scores = query @ key.swapaxes(2, 3) * (WIDTH / HEADS) ** -0.5
            scores = np.exp(scores - scores.max(axis=-1, keepdims=True))
            attended = (scores / scores.sum(axis=-1, keepdims=True) @ value).swapaxes(1, 2).reshape(-1, WIDTH)
            states = self._added(states, attended, f"{layer}.attention.output")
            states = self._added(states, _gelu(self._dense(states, f"{layer}.intermediate.dense")), f"{layer}.output")
        return np.asarray(states.reshape(count, length, WIDTH).mean(axis=1))

    def _dense(self, states: Floats, name: str) -> Floats:
        return states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _added(self, states: Floats, inner: Floats, name: str) -> Floats:
        return self._normalised(states + self._dense(inner, f"{name}.dense"), name)

    def _normalised(self, states: Floats, name: str) -> Floats:
        centred = states - states.mean(axis=1, keepdims=True)
        scaled = centred / np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-12)
        return np.asarray(scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"])


def _gelu(values: Floats) -> Floats:
    """By tanh, which is within 0.001 of the exact form, and several times as fast."""
    return np.asarray(0.5 * values * (1 + np.tanh(values * (0.79788456 + 0.03567741 * values * values))))
