"""Examples as tensors, in batches of like length."""

import random
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor

from bot.rasa_project.components.network import WORD, Words
from training.examples import Example, MarkedAct, gloss_of

TOKENS_A_BATCH, IGNORED = 768, -100
Batch = dict[str, Tensor]


class Batcher:
    def __init__(self, words: Words, labels: dict[str, list[str]], glosses: list[str]) -> None:
        self._words, self._labels = words, labels
        self._glosses = {gloss: at for at, gloss in enumerate(glosses)}

    def batches(self, examples: Iterable[Example], seed: int) -> list[Batch]:
        by_length = defaultdict(list)
        for row in map(self._row, examples):
            step = 4 if len(row["ids"]) < 48 else 16  # few shapes, since the processor compiles a kernel for each
            by_length[-(-len(row["ids"]) // step) * step].append(row)
        chance, batches = random.Random(seed), []
        for length, rows in by_length.items():
            chance.shuffle(rows)
            size = max(TOKENS_A_BATCH // length, 1)
            batches += [_padded(rows[at : at + size], length) for at in range(0, len(rows), size)]
        chance.shuffle(batches)
        return batches

    def _row(self, example: Example) -> dict[str, np.ndarray]:
        """The targets of each word, after a first place for the context."""
        labels, acts, words = self._labels, example.acts, list(WORD.finditer(example.text))
        owners = [(at, place) for at, act in enumerate(acts) for place, one in enumerate(act.pieces) for _ in one.text]
        owned = [max(owners[one.start() : one.end()], key=lambda own: _is_marked(acts, own)) for one in words]
        ids, pooling = self._words.tokens([one[0] for one in words], example.contexts[0])
        size = len(words) + 1
        row = {name: np.full(size, IGNORED) for name in ("acts", "roles", "languages", "glosses")}
        row |= {name: np.zeros(size, np.float32) for name in ("weights", "act_starts", "span_starts")}
        row |= {"tags": np.zeros((size, len(labels["tags"])), np.float32), "ties": np.zeros((size, size), bool)}
        row["ties"][:, 0] = True
        for at, (number, place) in enumerate(owned, 1):
            act, before = acts[number], owned[at - 2] if at > 1 else (-1, -1)
            piece = act.pieces[place]
            row["acts"][at], row["roles"][at] = labels["acts"].index(act.label), labels["roles"].index(piece.role)
            row["languages"][at] = labels["languages"].index(example.language)
            row["tags"][at, [labels["tags"].index(tag) for tag in act.tags]] = 1
            row["weights"][at] = sum(own[0] == number for own in owned) ** -0.5  # or short messages would hardly count
            row["act_starts"][at], row["span_starts"][at] = before[0] != number, before != (number, place)
            row["glosses"][at] = self._glosses.get(gloss_of(act, place), IGNORED) if piece.role != "none" else IGNORED
            if piece.tie and (number, place + piece.tie) in owned:
                row["ties"][at] = [False, *(own == (number, place + piece.tie) for own in owned)]
        known = np.array([0, *(one[0].lower() in example.known for one in words)], np.float32) @ np.sign(pooling)
        return row | {"ids": np.array(ids), "known": known, "pooling": pooling}


def _is_marked(acts: tuple[MarkedAct, ...], owner: tuple[int, int]) -> bool:
    return acts[owner[0]].pieces[owner[1]].role != "none"


def _padded(rows: list[dict[str, np.ndarray]], length: int) -> Batch:
    batch = {}
    for name, first in rows[0].items():
        shape = (length, length) if name in ("ties", "pooling") else (length, *first.shape[1:])
        filler = 1 if name in ("ids", "ties") else IGNORED if first.dtype == int else 0
        padded = np.full((len(rows), *shape), filler, first.dtype)
        for at, row in enumerate(rows):
            if name == "ties":
                padded[at, : len(row[name])] = False
            own = row[name][:length, :length] if name in ("ties", "pooling") else row[name][:length]
            padded[at][tuple(map(slice, own.shape))] = own
        batch[name] = torch.from_numpy(padded)
    return batch
