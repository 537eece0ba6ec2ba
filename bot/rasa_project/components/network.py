"""The trained parser on ONNX Runtime: from a text to its acts and their spans. It imports nothing of Rasa's."""

import json
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from scipy.special import expit, log_softmax, softmax
from sentencepiece import SentencePieceProcessor

MODEL = Path(__file__).parents[1] / "parser.onnx"
"""The graph, the adapter and the heads. For the encoder's weights it points into the encoder's own file."""
WORD = re.compile(r"\d[\d.,'’]*\d\w*|\w+(?:['’]\w+)*|\n+|\S")
MOST_WORDS, MOST_TOKENS, LONGEST_WORD = 170, 512, 30
"""A longer text is read in parts, so that time grows only as its length does."""
FIRST, LAST, UNKNOWN, NEW_WORD = 0, 2, 3, 6
"""Tokens of the encoder. The last one only says that a word begins."""
WORD_WEIGHT, RELUCTANCE = 0.5, 1.0
"""Words of one act do not vote independently, so each counts for less against the cost of beginning another."""


class Words:
    """Turns words into the encoder's tokens, in the same way for training and for parsing."""

    def __init__(self, encoder: Path) -> None:
        self._pieces = SentencePieceProcessor(str(encoder / "sentencepiece.bpe.model"))

    def tokens(self, words: list[str], context: str) -> tuple[list[int], Any]:
        """The ids, and the matrix that averages them by word. Its first row is of the context."""
        plain = ["." if one.isspace() else one.lower().replace("’", "'")[:LONGEST_WORD] for one in words]
        said = enumerate((f"{context.rpartition('_')[2]}:", *plain))
        found = [(at, one) for at, word in said for one in self.phrase(word)[1:-1] if one != NEW_WORD]
        places, ids = zip((-1, FIRST), *found[: MOST_TOKENS - 2], (-1, LAST), strict=True)
        pooling = (np.arange(len(words) + 1)[:, None] == np.array(places)).astype(np.float32)
        return list(ids), pooling / pooling.sum(axis=1, keepdims=True).clip(1)

    def phrase(self, text: str) -> list[int]:
        """The encoder numbers each piece one higher than SentencePiece does."""
        pieces = self._pieces.encode(text.encode(errors="replace").decode())[: MOST_TOKENS - 2]
        return [FIRST, *(one + 1 if one else UNKNOWN for one in pieces), LAST]


class Network:
    def __init__(self, encoder: Path, model: Path = MODEL) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(encoder.resolve()))
        self._session, self._words = onnxruntime.InferenceSession(model.read_bytes(), options), Words(encoder)
        self.card = json.loads(self._session.get_modelmeta().custom_metadata_map["card"])
        self._labels = self.card["labels"]

    def meaning(self, text: str) -> list[float]:
        """The untuned encoder's embedding, of length 1. A span's `meaning` lies in the same space."""
        ids = self._words.phrase(text)
        mean = self._run(ids, np.zeros(len(ids)), tuned=False)["meanings"].mean(axis=0)
        return _rounded(mean / np.linalg.norm(mean))

    def parse(self, text: str, context: str, known: Collection[str] = ()) -> dict[str, Any]:
        """`known` has those of its words that are in the system's description, in lower case."""
        words = list(WORD.finditer(text))
        if not words:
            return {"acts": [], "languages": {}}
        parts = [self.scores([one[0] for one in part], context, known) for part in _parts(words)]
        languages = np.vstack([scores["languages"][1:] for scores in parts]).mean(axis=0)
        acts = [act for part, scores in zip(_parts(words), parts, strict=True) for act in self._acts(part, scores)]
        return {"acts": acts, "languages": self._ranked("languages", softmax(languages))}

    def scores(self, words: list[str], context: str, known: Collection[str] = ()) -> dict[str, Any]:
        """Each head's output, with a row for the context and one for each word."""
        ids, pooling = self._words.tokens(words, context)
        is_known = [False, *(one.lower() in known for one in words)] @ np.sign(pooling)
        return {name: pooling @ rows for name, rows in self._run(ids, is_known, tuned=True).items()}

    def _run(self, ids: list[int], known: Any, *, tuned: bool) -> dict[str, Any]:
        given = {"ids": np.array([ids]), "known": np.array([known], np.float32), "tuned": np.array(tuned, np.float32)}
        outputs = self._session.run(None, given)
        return {one.name: rows[0] for one, rows in zip(self._session.get_outputs(), outputs, strict=True)}

    def _acts(self, words: list[re.Match[str]], scores: dict[str, Any]) -> Iterator[dict[str, Any]]:
        is_inside = [False, *(one.end() == own.start() and not own[0].isalpha() for one, own in pairwise(words))]
        starts = _likeliest_starts(scores["acts"][1:], np.where(is_inside, -np.inf, scores["starts"][1:, 0]))
        for first, last in pairwise([*starts, len(words)]):
            rows = slice(first + 1, last + 1)
            tags = self._ranked("tags", expit(scores["tags"][rows].mean(axis=0)))
            yield {
                "start": words[first].start(),
                "end": words[last - 1].end(),
                "ranking": self._ranked("acts", softmax(scores["acts"][rows].mean(axis=0) / self.card["temperature"])),
                "tags": [name for name, share in tags.items() if share > 0.5],
                "spans": self._spans(words, scores, range(rows.start, rows.stop)),
            }

    def _spans(self, words: list[re.Match[str]], scores: dict[str, Any], rows: range) -> list[dict[str, Any]]:
        roles = softmax(scores["roles"], axis=1)
        found: list[list[int]] = []
        for row in (row for row in rows if roles[row, 0] < 0.5):
            goes_on = found and found[-1][-1] == row - 1 and scores["starts"][row, 1] < RELUCTANCE
            found[-1].append(row) if goes_on else found.append([row])
        rankings = [self._ranked("roles", np.r_[0, softmax(scores["roles"][own, 1:].mean(axis=0))]) for own in found]
        names = [at for at, ranking in enumerate(rankings) if next(iter(ranking)) == "name"]
        spans = []
        for own, ranking in zip(found, rankings, strict=True):
            said = words[0].string[words[own[0] - 1].start() : words[own[-1] - 1].end()]
            is_plain = re.search(r"\d", said) or next(iter(ranking)) in ("good", "bad")
            ties = softmax(scores["keys"] @ scores["queries"][own].mean(axis=0))
            spans.append(
                {
                    "start": words[own[0] - 1].start(),
                    "end": words[own[-1] - 1].end(),
                    "ranking": ranking,
                    "name": next((at for at in names if found[at] != own and ties[found[at]].sum() > 0.5), None),
                    "literal": [] if is_plain else self.meaning(said.lower()),
                    "meaning": _rounded(scores["meanings"][own].mean(axis=0)),
                }
            )
        return spans

    def _ranked(self, kind: str, shares: Any) -> dict[str, float]:
        return {self._labels[kind][at]: float(shares[at]) for at in np.argsort(-shares)[:8] if shares[at] > 0.002}


@cache
def network() -> Network:
    """The one of the Rasa project, whose set-up has linked the encoder into it."""
    return Network(MODEL.with_name("encoder"))


def _parts(words: list[re.Match[str]]) -> Iterator[list[re.Match[str]]]:
    while len(words) > MOST_WORDS:
        ends = [at + 1 for at in range(MOST_WORDS // 2, MOST_WORDS) if words[at][0][0] in ".?!\n"]
        end = max(ends, default=MOST_WORDS)
        yield words[:end]
        words = words[end:]
    yield words


def _likeliest_starts(acts: Any, starts: Any) -> list[int]:
    """The words at which acts begin, by Viterbi's algorithm. `starts` has the log odds that one begins at each."""
    votes = WORD_WEIGHT * log_softmax(acts, axis=1)
    best, began = votes[0], np.zeros(votes.shape, int)
    leaders = [0]
    for at in range(1, len(votes)):
        leaders.append(int(best.argmax()))
        anew = best.max() + starts[at] - RELUCTANCE
        began[at] = np.where(anew > best, at, began[at - 1])
        best = np.maximum(best, anew) + votes[at]
    found = [int(began[-1, best.argmax()])]
    while found[0]:
        found.insert(0, int(began[found[0] - 1, leaders[found[0]]]))
    return found


def _rounded(vector: Any) -> list[float]:
    return list(vector.astype(float).round(4).tolist())
