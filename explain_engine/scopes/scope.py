"""What one question is about: a point, a group or the population, and the model that is asked about them."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explain_engine.errors import ExplainError
from explain_engine.exact.values import Backgrounds
from explain_engine.features.feature import Floats, Mask
from explain_engine.features.schema import Schema
from explain_engine.features.values import native
from explain_engine.model.black_box import BlackBox
from explain_engine.model.budget import Budget
from explain_engine.model.lazy import cached_property
from explain_engine.model.meter import Meter, batch_size
from explain_engine.model.outcome import Outcome
from explain_engine.replica.replica import Disagreement, Replica
from explain_engine.scopes.columns import Columns

Kind = Literal["point", "group", "population"]


class Scope:
    """Rows are coded as floats, one column a feature of the schema."""

    def __init__(
        self,
        box: BlackBox,
        schema: Schema,
        population: Floats,
        point: Mapping[str, Any] | Floats | None = None,
        group: pd.DataFrame | None = None,
        reference: Floats | None = None,
    ) -> None:
        self.box = box
        self.schema = schema
        self.population = population
        """Real rows. There may be none."""
        self.reference = population if reference is None else reference
        """The population, or uniform rows where a table has none."""
        self.columns = Columns(schema, population)
        self.meter = Meter(box, schema)
        self.budget = Budget()
        self.notes: dict[str, str] = {}
        self.grades: tuple[Any, ...] = ()
        """The classes, the best first, if they have an order."""
        self.backgrounds: Backgrounds | None = None
        self.replicas: Callable[[], Replica | None] | None = None
        self.has_copies = False
        """Whether the population's rows were drawn by their weights, so that one row can be there many times."""
        self.prefers_exact = False
        """Whether Shapley values may move to the scale on which they are exact."""
        self.better: str | None = None
        """For a regressor whose every gain counts: whether a lower or a higher output is the gain."""
        self.kind: Kind = "point" if point is not None else "population" if group is None else "group"
        self._point = schema.encode_record(point) if isinstance(point, Mapping) else point
        self._bounds = {*((box.favourable and box.favourable.bounds) or ())}
        """Of a regressor's ranges that have been aimed at."""
        self._group = None if group is None else schema.encode(group)

    @contextmanager
    def within_budget(self, rows: int, calls: int) -> Iterator[Budget]:
        # One row of a batch is the point, which rides along.
        self.budget = Budget(rows, calls, max(1, batch_size(self.schema) - 1))
        try:
            yield self.budget
        finally:
            self.budget = Budget()

    @property
    def subjects(self) -> Floats:
        """The rows that the question is about."""
        if self._point is not None:
            return self._point[None]
        return self.reference if self._group is None else self._group

    @property
    def local(self) -> bool:
        return self._point is not None

    @property
    def point(self) -> Floats:
        if self._point is None:
            raise ExplainError("This explanation is about one point, and none was given.")
        return self._point

    def nearest(self, count: int) -> Floats:
        """Real rows, the nearest to the point first."""
        return self.population[self._by_distance[:count]]

    @cached_property
    def _by_distance(self) -> NDArray[np.intp]:
        return np.argsort(self.schema.distance(self.population, self.point), kind="stable")

    @cached_property
    def replica(self) -> Replica | None:
        return self.replicas() if self.replicas else None

    def decide(self, rows: Floats) -> NDArray[Any]:
        self.budget.spend(len(rows))
        return self.decisions(rows)

    def decisions(self, rows: Floats) -> NDArray[Any]:
        """Outside the budget."""
        replica = self.replica
        return replica.decisions(rows, self._asked, self._bounds) if replica else self._asked(rows)

    def _asked(self, rows: Floats) -> NDArray[Any]:
        if self._point is None:
            return self.meter.decisions(rows)
        # The point rides along, so that its own decision costs no call.
        return self.meter.decisions(np.vstack([self._point, rows]))[1:]

    def confirmed(self, rows: Floats, target: Outcome) -> pd.DataFrame:
        """The rows as the model takes them. Raises `Disagreement` unless it too gives them the target."""
        if self.replica is None:
            return self.schema.decode(rows)
        frame = self.schema.decode(np.vstack([rows, self.point]))
        points, decisions = frame[:-1], self.meter.decisions.of_frame(frame)
        if not target.met(decisions[:-1]).all() or (self.box.classes and native(decisions[-1]) != self.decision):
            raise Disagreement
        return points

    @cached_property
    def decision(self) -> Any:
        """A regressor's is always the model's own, to its last digit."""
        return native((self.decisions if self.box.classes else self.meter.decisions)(self.point[None])[0])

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
        if self.local and self.decision in self.grades[2:]:
            return self.aim(self.grades[self.grades.index(self.decision) - 1])
        if favourable is not None and favourable != self.outcome:
            return favourable
        return self._other_than(self.outcome)

    def aim(self, named: Any) -> Outcome:
        """The outcome that a caller names. For a grade that the point has missed, a better one will do as well."""
        outcome = self.box.outcome(named)
        self._bounds |= {*(outcome.bounds or ())}
        if self.local and self.decision in self.grades and named in self.grades[: self.grades.index(self.decision)]:
            return Outcome(outcome.label, better=self.grades[: self.grades.index(named)])
        return outcome

    def shares_outcome(self, rows: Floats) -> Mask:
        decisions = self.decide(rows)
        return self.outcome.met(decisions)

    def classify(self, rows: Floats) -> NDArray[Any]:
        """The decisions, where a regressor has two: within its favourable range, and outside it."""
        decisions = self.decide(rows)
        if self.box.classes is not None:
            return decisions
        favourable = self.box.favourable
        assert favourable is not None
        return np.array([str(favourable.opposite()), str(favourable)], object).take(favourable.met(decisions))

    def score(self, rows: Floats, toward: Outcome) -> Floats:
        """How strongly the model leans to an outcome, on the black box's scale. A regressor gives its output."""
        classes = self.box.classes
        if classes is None:
            return self.decide(rows).astype(float)
        if not self.box.has_scores:
            return toward.met(self.decide(rows)).astype(float)
        if not len(rows):
            return np.empty(0)
        self.budget.spend(len(rows))
        replica = self.replica
        scores = replica.scores(rows, self.meter.scores) if replica else self.meter.scores(rows)
        scores = scores[:, toward.met(np.array(classes, object))]
        return np.asarray(scores.sum(axis=1) if self.box.scale == "probability" else scores.max(axis=1), float)

    def promise(self, rows: Floats, target: Outcome) -> Floats:
        """The higher, the nearer to the target, also for a regressor's range."""
        is_one_score = target.better and self.box.scale == "score"  # which tells how near the best grade is
        scores = self.score(rows, Outcome(target.better[0]) if is_one_score else target)
        if target.bounds is None:
            return scores
        inside = np.minimum(scores - target.bounds[0], target.bounds[1] - scores)
        return -inside if target.negated else inside

    def _other_than(self, outcome: Outcome) -> Outcome:
        others = [label for label in self.box.classes or () if label != outcome.label]
        return Outcome(others[0]) if len(others) == 1 and len(self.box.classes or ()) == 2 else outcome.opposite()
