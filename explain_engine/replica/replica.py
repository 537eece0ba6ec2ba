"""A model's answers, computed from its reading. Whatever that cannot tell is still asked of the model."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain_engine.exact.values import TOLERANCE
from explain_engine.features.feature import Floats, Mask
from explain_engine.features.schema import Schema
from explain_engine.model.black_box import BlackBox
from explain_engine.model.shared_calls import alone
from explain_engine.reading.structures import Trees, Unreadable
from explain_engine.replica.boxes import Boxes, check_size, edges_of
from explain_engine.replica.cells import Cells, probed
from explain_engine.replica.links import Steps, link_of
from explain_engine.replica.terms import Terms

ROWS_TO_CHECK = 1500
LAST_DIGITS = 1e-6
"""Of an output. XGBoost adds its trees up in single precision."""

Ask = Callable[[Floats], NDArray[Any]]


class Disagreement(Exception):
    """The model has answered otherwise than its replica."""


class Replica:
    """It is checked against the model's margins, scores and decisions as it is made, or raises `Unreadable`."""

    def __init__(self, box: BlackBox, schema: Schema, reference: Floats) -> None:
        reading = box.reading
        if not reading.is_columnwise:
            raise Unreadable("a column that the model works on may be made of several features")

        def columns_of(rows: Floats) -> Floats:
            return np.asarray(reading.columns(box.as_input(schema.decode(rows))), float)

        self.structure: Boxes | Terms
        if isinstance(trees := reading.structure, Trees):
            edges = edges_of(trees)
            check_size(trees, edges)
            self.structure = Boxes(trees, probed(columns_of, schema, reference, edges), edges)
        else:
            self.structure = Terms(trees, probed(columns_of, schema, reference, {}), schema)

        self.offset: Floats = np.zeros(1)
        rows = _to_check(schema, reference, self.structure.cells)
        sums, is_unknown = self.margins(rows)
        rows, sums = rows[~is_unknown], sums[~is_unknown]
        frame = schema.decode(rows)
        theirs = np.asarray(reading.margins(box.as_input(frame)), float)
        self.offset = np.median(theirs - sums, axis=0)
        margins = sums + self.offset
        if not np.allclose(margins, theirs, 0, TOLERANCE * max(np.abs(theirs).max(), 1e-9)):
            raise Unreadable("what was read of the model does not give its answers")
        decisions = box.decide(frame) if reading.margins_decide else None
        scores = box.score(frame) if box.has_scores else None if box.classes else decisions
        self._link = None if scores is None else link_of(margins, scores, reading.signs)
        self.steps = (
            Steps.fitted(margins, decisions, box.classes, reading.signs, self._link)
            if decisions is not None and box.classes
            else None
        )
        self.link = self._link if box.classes is None else None
        """From a regressor's margins to its outputs."""

    def margins(self, rows: Floats) -> tuple[Floats, Mask]:
        """By row and output; and the rows for which they are not known, since a value lies in no cell."""
        if not len(rows):
            return np.empty((0, len(self.offset))), np.empty(0, bool)
        shared, varying, is_unknown = {}, {}, np.zeros(len(rows), bool)
        features = zip(self.structure.cells, rows[0].tolist(), (rows != rows[0]).any(axis=0).tolist(), strict=True)
        for j, (cells, first, varies) in enumerate(features):
            if varies or (place := cells.of_one(first)) is None:
                varying[j], is_outside = cells.of(np.ascontiguousarray(rows[:, j]))
                is_unknown |= is_outside
            else:
                shared[j] = place
        return self.structure.sums(rows, shared, varying) + self.offset, is_unknown

    def inside(self, point: Floats) -> tuple[Floats, Floats] | None:
        """A row of inner columns that stands for the point's, and a row of its margins. None if they are not known."""
        margins, is_unknown = self.margins(point[None])
        return (
            (self.structure.columns(point)[None], margins)
            if isinstance(self.structure, Boxes) and not is_unknown[0]
            else None
        )

    def decisions(self, rows: Floats, ask: Ask, bounds: Collection[float]) -> NDArray[Any]:
        """On which side of one of the `bounds` a regressor's output lies can depend on its last digits."""
        if not (self.steps or self.link) or self._is_slower(rows):
            return ask(rows)
        margins, is_unknown = self.margins(rows)
        if self.link:
            outputs = self.link(margins)
            is_on_a_bound = np.isclose(outputs[:, None], list(bounds), LAST_DIGITS, LAST_DIGITS**2).any(axis=1)
            return _filled(outputs, is_unknown | is_on_a_bound, rows, ask)
        assert self.steps is not None
        decisions, is_unsure = self.steps(margins)
        return _filled(decisions, is_unknown | is_unsure, rows, ask)

    def scores(self, rows: Floats, ask: Ask) -> Floats:
        if self._link is None or self._is_slower(rows):
            return ask(rows)
        margins, is_unknown = self.margins(rows)
        return _filled(self._link(margins), is_unknown, rows, ask)

    def _is_slower(self, rows: Floats) -> bool:
        boxes = self.structure
        if not isinstance(boxes, Boxes) or boxes.is_quicker(*rows.shape):
            return False
        return not boxes.is_quicker(len(rows), int((rows != rows[0]).any(axis=0).sum()))


class Replicas:
    """Makes a model's replica for one population when it is first needed."""

    def __init__(self, box: BlackBox, schema: Schema, reference: Floats) -> None:
        self._make: Callable[[], Replica] | None = lambda: Replica(box, schema, reference)
        self._made: Replica | None = None

    def __call__(self) -> Replica | None:
        """None if there can be none. A model that was only unavailable is tried again."""
        if make := self._make:
            with suppress(Exception), np.errstate(all="ignore"):
                with suppress(Unreadable, ValueError, TypeError, LookupError, ArithmeticError):
                    self._made = alone(make)
                self._make = None
        return self._made


def _to_check(schema: Schema, reference: Floats, cells: Sequence[Cells]) -> Floats:
    """Real rows, rows of real values mixed at random, and rows from anywhere, some as far out as the cells go."""
    rng, count = np.random.default_rng(0), ROWS_TO_CHECK // 3
    real = reference[rng.permutation(len(reference))[:count]]
    anywhere = schema.uniform(count, rng)
    for j in (j for j, feature in enumerate(schema) if feature.numeric and np.nanmax(cells[j].highs) > feature.high):
        anywhere[::5, j] = schema[j].snap(rng.uniform(schema[j].high, np.nanmax(cells[j].highs), len(anywhere[::5])))
    return np.vstack([real, rng.permuted(rng.choice(reference, count), axis=0), anywhere])


def _filled(answers: NDArray[Any], is_unknown: Mask, rows: Floats, ask: Ask) -> NDArray[Any]:
    if is_unknown.any():
        answers[is_unknown] = ask(rows[is_unknown])
    return answers
