"""A population of texts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError
from explain_engine.features.feature import Feature
from explain_engine.limits.limit import Limit
from explain_engine.model.black_box import BlackBox
from explain_engine.scopes.population import Population
from explain_engine.scopes.scope import Scope
from explain_engine.text.pieces import CUTTERS, Piece, Unit
from explain_engine.text.schema import TextSchema, Word, texts_of

VOCABULARY = 300
"""A question about no text in particular is about this many of the commonest words."""
MOST_WORDS = 1000


class Corpus(Population):
    textual = True

    def __init__(self, data: pd.DataFrame, column: str, seed: int) -> None:
        if list(map(str, data.columns)) != [column]:
            raise ExplainError(f"The data must have the one column {column!r}, but has {list(data.columns)}.")
        super().__init__(data, seed)
        self._column = column
        self._texts = texts_of(self.frame, column)
        self._cut: dict[Unit, list[tuple[str, list[Piece]]]] = {}
        dtype = data.dtypes.iloc[0]
        self._dtype = dtype if isinstance(dtype, pd.StringDtype) else object
        self.frame = pd.DataFrame({data.columns[0]: pd.Series(self._texts or [""], dtype=self._dtype)})

    def check(self, limits: Mapping[str, Limit], features: Sequence[str] | None = None) -> None:
        for word, limit in limits.items():
            if limit not in (Limit(), Limit("never")):
                raise ExplainError(f"A word can only be kept or removed, so the limit on {word!r} can only be 'never'.")

    def with_rows(self, data: pd.DataFrame, seed: int) -> "Corpus":
        return Corpus(data, self._column, seed)

    def scope(
        self,
        box: BlackBox,
        point: Mapping[str, Any] | None,
        group: pd.DataFrame | None = None,
        others: pd.DataFrame | None = None,
        unit: Unit = "word",
    ) -> Scope:
        if unit not in self._cut:
            self._cut[unit] = [(text, CUTTERS[unit](text)) for text in self._texts]
        real = self._cut[unit]
        if point is None:
            spellings = _commonest(real if group is None else self._pieces(group, unit), unit)
        else:
            # Beside one other text, the words that only it has are reasons too.
            rival = self._pieces(others, unit) if others is not None and len(others) == 1 else []
            spellings = _spellings(self._pieces(pd.DataFrame([point]), unit) + rival)
        if len(spellings) > MOST_WORDS:
            raise ExplainError(
                f"The text has {len(spellings):,} different words; at most {MOST_WORDS:,} are explained."
            )
        names = list(spellings.values() if unit == "word" else spellings)
        features = [Word(name, bool, (False, True), False, high=1, column=self._column, unit=unit) for name in names]
        rest = Feature("(the rest of the text)", np.dtype(float), ordered=False)
        columns = tuple(self.frame.columns)
        schema = TextSchema((*features, rest), columns, unit, self._dtype, list(real), list(spellings.values()))
        return Scope(box, schema, schema.rows(range(len(real))), point, group)

    def _pieces(self, frame: pd.DataFrame, unit: Unit) -> list[tuple[str, list[Piece]]]:
        return [(text, CUTTERS[unit](text)) for text in texts_of(frame, self._column)]


def _spellings(texts: Sequence[tuple[str, list[Piece]]]) -> dict[str, str]:
    """Each piece as it is first written."""
    spellings: dict[str, str] = {}
    for text, pieces in texts:
        for key, start, end in pieces:
            spellings.setdefault(key, text[start:end])
    return spellings


def _commonest(texts: Sequence[tuple[str, list[Piece]]], unit: Unit) -> dict[str, str]:
    if unit == "part":
        return _spellings(texts)
    counts = Counter(key for _, pieces in texts for key in dict.fromkeys(piece.key for piece in pieces))
    return {key: key for key, _ in counts.most_common(VOCABULARY)}
