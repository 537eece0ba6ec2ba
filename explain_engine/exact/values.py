"""A model's exact Shapley values against one background, each checked against the model's own answer."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from explain_engine.exact.games import LinearGame, TreeGame
from explain_engine.exact.masks import Indices
from explain_engine.exact.owners import check_owners, owners_of
from explain_engine.exact.rescaling import Chords, logistic
from explain_engine.features.feature import Floats, Mask, differs
from explain_engine.features.schema import Schema
from explain_engine.model.black_box import BlackBox, Scale, are_alike
from explain_engine.model.lazy import cached_property
from explain_engine.model.outcome import Outcome
from explain_engine.model.shared_calls import shared
from explain_engine.reading.structures import Linear, Reading, Trees, Unreadable

TOLERANCE = 1e-4
"""Of the margins' size. XGBoost adds its trees up in single precision."""
USUAL_PAIRS, MOST_PAIRS = 20_000_000, 150_000_000
"""Of a leaf and a background row. Preparing takes about a second for each 50 million."""
FEWEST_BACKGROUND_ROWS, FEWEST_WIDE_ROWS = 1000, 300
MOST_BYTES = 12_000_000
"""Of a model's inner columns for the rows at hand. One feature with many levels can make thousands."""
BACKGROUNDS_KEPT = 2

Inside = tuple[Floats, Floats]
"""Some rows' inner columns, and their margins."""


@dataclass(frozen=True)
class ExactValues:
    weights: Floats
    """By row and feature."""
    base: float
    scale: Scale
    background_rows: int


class Prepared(NamedTuple):
    game: LinearGame | TreeGame
    owners: Indices
    """The feature that each of the model's inner columns comes from."""
    is_constant: Mask
    """By column, whether its owner is unknown because it never varied."""


class Backgrounds:
    """Keeps what was prepared for the population, and for the backgrounds that were given last."""

    def __init__(self, box: BlackBox, weighted: tuple[Floats, Floats] | None = None) -> None:
        """`weighted` has the population's own rows and their weights, if it was drawn from them by those."""
        self._box, self._weighted = box, weighted
        self._prepared: LRUCache[object, Background] = LRUCache(BACKGROUNDS_KEPT + 1)

    def of(self, box: BlackBox) -> "Backgrounds":
        """For another model of the same population."""
        return Backgrounds(box, self._weighted)

    def of_population(self, rows: Floats, schema: Schema) -> "Background":
        """Of a large one, rows at even distances, so that no seed has a say."""
        if "population" not in self._prepared:
            reading = self._box.reading
            count = max(FEWEST_BACKGROUND_ROWS, USUAL_PAIRS // _leaves(reading) if reading.is_columnwise else 0)
            count = min(count, max(FEWEST_WIDE_ROWS, _rows_at_once(self._box, rows, schema)))
            chosen, weights = rows[np.linspace(0, len(rows) - 1, min(count, len(rows))).astype(int)], None
            if self._weighted and len(self._weighted[0]) <= count:
                chosen, weights = self._weighted
            self._prepared["population"] = Background(self._box, chosen, schema, weights)
        return self._prepared["population"]

    def given(self, rows: Floats, schema: Schema) -> "Background":
        key = sha256(rows.tobytes()).digest(), tuple(feature.levels for feature in schema)
        if key not in self._prepared:
            self._prepared[key] = Background(self._box, rows, schema)
        return self._prepared[key]


class Background:
    """Any method raises `Unreadable` if the values cannot be exact."""

    def __init__(self, box: BlackBox, rows: Floats, schema: Schema, weights: Floats | None = None) -> None:
        self._box, self._reading, self._rows, self._schema = box, box.reading, rows, schema
        if _leaves(self._reading) * len(rows) > MOST_PAIRS:
            raise Unreadable("its trees have too many leaves for a background of this size")
        self._columns, self._margins = _asking(box, self._reading.columns), _asking(box, self._reading.margins)
        self._weights = np.full(len(rows), 1 / len(rows)) if weights is None else weights / weights.sum()
        self._games: dict[tuple[int, Chords | None], Prepared] = {}
        self._refusal: Unreadable | None = None

    @cached_property
    def rows_at_once(self) -> int:
        return max(1, MOST_BYTES // self._own_columns[0].nbytes)

    @property
    def scale(self) -> Scale:
        """That on which the values are exact."""
        return self._answers[1]

    def values(self, rows: Floats, schema: Schema, toward: Outcome, inside: Inside | None = None) -> ExactValues:
        """`inside` spares two calls."""
        theirs, scale = self._answers
        parts = [
            (self._values(rows, schema, output, None, inside), share)
            for output, share in self._shares(toward, theirs.shape[1])
        ]
        weights = sum(share * own for (own, _), share in parts)
        base = sum(share * mean + (share < 0 and scale == "probability") for (_, mean), share in parts)
        return ExactValues(np.asarray(weights) + 0.0, float(base), scale, len(self._rows))

    def rescaled(self, rows: Floats, schema: Schema, toward: Outcome) -> ExactValues:
        """For a model whose margin is the log-odds of its probability: values that add up on the latter."""
        (_, sign), *_ = self._shares(toward, 1)
        weights, mean = self._values(rows, schema, 0, self._chords)
        return ExactValues(sign * weights + 0.0, mean if sign > 0 else 1 - mean, "probability", len(self._rows))

    @cached_property
    def _chords(self) -> Chords:
        margins, box = self._answers[0], self._box
        scores = box.score(self._schema.decode(self._rows)) if box.scale == "probability" else margins
        if scores.shape[1] != 2 * margins.shape[1] or not np.allclose(
            logistic(margins * self._reading.signs), scores, 0, 1e-5
        ):
            raise Unreadable('the model\'s trees or terms add up only with scale="raw"')
        return Chords(margins[:, 0])

    def _values(
        self, rows: Floats, schema: Schema, output: int, chords: Chords | None, inside: Inside | None = None
    ) -> tuple[Floats, float]:
        """The weights toward one output, and its mean. With `chords`, both are of its probability."""
        theirs = self._answers[0][:, output]
        with _unreadable_on_failure():
            known = self._games.get((output, chords))
            if not (inside and known) or self._strange(known, inside[0]).any():
                frame = schema.decode(rows)
                inside = self._columns(frame), self._margins(frame)
            columns, own = inside[0], inside[1][:, output]
            game, owners, _ = self._game((output, chords), rows, schema, columns)
            if not self._reading.is_columnwise:
                check_owners(self._columns_of(schema), owners, rows, columns, self._rows, self._own_columns)
            mix = chords.mix(own) if chords else np.ones((len(rows), 1))
            weights = game.values(columns, mix)
        shares = self._weights[:, None] * (chords.basis if chords else 1)
        due = own * (mix @ shares.sum(axis=0)) - mix @ (theirs @ shares)
        if not np.allclose(weights.sum(axis=1), due, 0, TOLERANCE * max(np.abs(self._answers[0]).max(), 1e-9)):
            raise Unreadable("what was read of the model does not give its answers")
        if chords is None:
            return weights, float(theirs @ self._weights)
        # What the few weightings leave over is shared out, so that each row adds up exactly.
        mean, sizes = float(logistic(theirs) @ self._weights), np.abs(weights)
        left = (logistic(own) - mean - weights.sum(axis=1)) / np.maximum(sizes.sum(axis=1), 1e-300)
        return weights + sizes * left[:, None], mean

    @cached_property
    def _answers(self) -> tuple[Floats, Scale]:
        """The background's margins and their scale, once it is seen that the model's scores follow from them."""
        frame, box = self._schema.decode(self._rows), self._box
        with _unreadable_on_failure():
            margins = self._margins(frame)
        if box.classes is not None and not box.has_scores:
            raise Unreadable("the model gives only labels")
        scores = box.decide(frame).astype(float)[:, None] if box.classes is None else box.score(frame)
        slack = 1e-6 * max(np.abs(scores).max(), 1e-9)
        if margins.shape[1] > 1:
            follow = scores.shape == margins.shape and np.allclose(
                scores[np.arange(len(scores)), margins.argmax(axis=1)], scores.max(axis=1), 0, slack
            )
        else:
            scores = scores[:, [0 if box.classes is None else list(self._reading.signs).index(1)]]
            follow = bool((np.diff(scores[np.lexsort((scores[:, 0], margins[:, 0])), 0]) >= -slack).all())
        if not follow:
            raise Unreadable("its scores do not follow from the model inside it")
        return margins, box.scale if are_alike(margins, scores) else "score"

    @cached_property
    def _own_columns(self) -> Floats:
        return self._columns(self._schema.decode(self._rows))

    def _shares(self, toward: Outcome, outputs: int) -> list[tuple[int, float]]:
        """The outputs that speak of an outcome, each with its factor. A regressor's values are toward a higher one.

        Several classes have the sum of their probabilities, or their mean margin less that of the others.
        """
        if self._box.classes is None:
            return [(0, 1)]
        inside = toward.met(np.array(self._box.classes, object))
        places = np.flatnonzero(inside).tolist()
        if outputs == 1:
            return [(0, self._reading.signs[places[0]])]
        if not toward.negated or self.scale == "probability":
            return [(place, 1) for place in places]
        return [(at, 1 / inside.sum() if own else -1 / (~inside).sum()) for at, own in enumerate(inside)]

    def _game(self, key: tuple[int, Chords | None], rows: Floats, schema: Schema, columns: Floats) -> Prepared:
        """A column that the background never varies has no known owner, until a row comes that does."""
        theirs = self._own_columns
        if self._refusal:
            raise Unreadable(*self._refusal.args)
        if key not in self._games:
            try:
                self._games[key] = self._prepared(key, self._rows, self._schema, theirs)
            except Unreadable as refusal:
                self._refusal = refusal
                raise
        prepared = self._games[key]
        if not (strange := self._strange(prepared, columns)).any():
            return prepared
        first = np.unique(strange.argmax(axis=0))
        return self._prepared(key, np.vstack([self._rows, rows[first]]), schema, np.vstack([theirs, columns[first]]))

    def _strange(self, prepared: Prepared, columns: Floats) -> Mask:
        return differs(columns[:, prepared.is_constant], self._own_columns[0, prepared.is_constant])

    def _prepared(self, key: tuple[int, Chords | None], rows: Floats, schema: Schema, columns: Floats) -> Prepared:
        """The owners are found on `rows`, which begin with the background."""
        owners = owners_of(self._columns_of(schema), rows, columns)
        output, chords = key
        shares = self._weights[:, None] * (chords.basis if chords else 1)
        structure, given = self._reading.structure, (output, owners, rows.shape[1], self._own_columns, shares)
        is_constant = np.asarray(~differs(columns, columns[0]).any(axis=0))
        if isinstance(structure, Linear):
            return Prepared(LinearGame(structure, *given), owners, is_constant)
        is_tested = np.isin(np.arange(len(owners)), structure.column)
        return Prepared(TreeGame(structure, *given), owners, is_constant & is_tested)

    def _columns_of(self, schema: Schema) -> Callable[[Floats], Floats]:
        """Not shared with other cases' calls: each of them would start to prepare the same meanwhile."""
        return lambda mixed: self._reading.columns(self._box.as_input(schema.decode(mixed)))


def _rows_at_once(box: BlackBox, rows: Floats, schema: Schema) -> int:
    with _unreadable_on_failure():
        return int(max(1, MOST_BYTES // box.reading.columns(box.as_input(schema.decode(rows[:1]))).nbytes))


def _asking(box: BlackBox, method: Callable[[object], Floats]) -> Callable[..., Floats]:
    return shared(lambda frame: np.asarray(method(box.as_input(frame))))


def _leaves(reading: Reading) -> int:
    return len(reading.structure.left) // 2 + 1 if isinstance(reading.structure, Trees) else 1


@contextmanager
def _unreadable_on_failure() -> Iterator[None]:
    """A library may have changed what lies inside its models. If the model itself fails, sampling will show it."""
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:
        raise Unreadable(f"reading it failed with {type(error).__name__}") from error
