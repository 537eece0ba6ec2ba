"""What one question is about: the model, the population, and the point if there is one."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain_engine.black_box import BlackBox
from explain_engine.errors import ExplainError
from explain_engine.feature import Floats, Mask
from explain_engine.meter import Meter
from explain_engine.outcome import Outcome
from explain_engine.schema import Schema
from explain_engine.values import native


class Scope:
    def __init__(self, box: BlackBox, schema: Schema, population: Floats, record: Mapping[str, Any] | None) -> None:
        self.box = box
        self.schema = schema if record is None else schema.admitting(record)
        self.population = population
        self.meter = Meter(box, self.schema)
        self._point = None if record is None else self.schema.encode_record(record)

    @property
    def local(self) -> bool:
        return self._point is not None

    @property
    def point(self) -> Floats:
        if self._point is None:
            raise ExplainError("This explanation is about one point, and none was given.")
        return self._point

    @cached_property
    def nearest(self) -> Floats:
        """The population, nearest to the point first."""
        return self.population[np.argsort(self.schema.distance(self.population, self.point), kind="stable")]

    def decide(self, rows: Floats) -> NDArray[Any]:
        if self._point is None:
            return self.meter.decisions(rows)
        # The point rides along, so that its own decision costs no call.
        return self.meter.decisions(np.vstack([self._point, rows]))[1:]

    @cached_property
    def decision(self) -> Any:
        return native(self.meter.decisions(self.point[None])[0])

    @cached_property
    def outcome(self) -> Outcome:
        """What is being explained: the point's outcome, or with no point the unfavourable one."""
        favourable, classes = self.box.favourable, self.box.classes
        if classes is not None and self.local:
            return Outcome(self.decision)
        if classes is not None and favourable is None:
            return Outcome(classes[-1])
        assert favourable is not None
        if self.local and favourable.met(np.array([self.decision]))[0]:
            return favourable
        return self._other_than(favourable)

    @cached_property
    def turned(self) -> Outcome:
        """The favourable outcome if the point lacks it, else any other than its own."""
        favourable = self.box.favourable
        if favourable is not None and favourable != self.outcome:
            return favourable
        return self._other_than(self.outcome)

    def shares_outcome(self, rows: Floats) -> Mask:
        decisions = self.decide(rows)
        return self.outcome.met(decisions)

    def score(self, rows: Floats, toward: Outcome) -> Floats:
        """How strongly the model leans to an outcome, on the black box's scale. A regressor gives its output."""
        classes = self.box.classes
        if classes is None:
            return self.decide(rows).astype(float)
        if not self.box.has_scores:
            return toward.met(self.decide(rows)).astype(float)
        scores = self.meter.scores(rows)[:, toward.met(np.array(classes, object))]
        return np.asarray(scores.sum(axis=1) if self.box.scale == "probability" else scores.max(axis=1), float)

    def _other_than(self, outcome: Outcome) -> Outcome:
        others = [label for label in self.box.classes or () if label != outcome.label]
        return Outcome(others[0]) if len(others) == 1 and len(self.box.classes or ()) == 2 else outcome.opposite()
