"""Asks a system's model and policies for a decision, and says how close it was."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from actions.systems.asking.answer_cache import CACHE_SIZE
from actions.systems.asking.closeness import lead_of
from actions.systems.describing.description import Description, PolicyDescription
from actions.systems.models.adapter import Adapter
from actions.systems.models.policies import NONE
from actions.systems.models.price import Regressor, rounded_figures
from explain_engine import cached_property, native, shared

ROWS_TO_COMPARE_WITH = 300
ROWS_FOR_THE_TYPICAL_ERROR = 10_000


@dataclass(frozen=True)
class Verdict:
    decision: Any
    """On a price, the rounded figure."""
    favourable: bool
    """No figure is, since a better one can always be asked for."""
    find_chances: Callable[[], Mapping[Any, float]]
    """They cost a call of their own, and most answers do without."""
    value: float | None = None
    """A regressor's output."""
    policy: PolicyDescription | None = None
    """The rule that decided, if one did. There are then no chances and no value."""
    modelled: Any = None
    """Under a policy, what the model would have decided."""

    @property
    def chances(self) -> Mapping[Any, float]:
        """By outcome. Empty if the model gives no probabilities."""
        return self.find_chances()


class Decider:
    def __init__(
        self, description: Description, adapter: Adapter, cases: pd.DataFrame, true_values: pd.Series, model: Any = None
    ) -> None:
        """`true_values` are a regressor's, on cases unseen in training. `model` is asked in the adapter's place."""
        self._description, self._adapter, self._cases, self.true_values = description, adapter, cases, true_values
        self._dtypes: dict[Any, Any] = dict(cases.dtypes)
        self._decide = lru_cache(CACHE_SIZE)(self._verdict)
        self.model: Any = adapter if model is None else model
        self.explained: Any = Regressor(adapter) if description.priced else self.model
        """What the engine asks."""
        self.outcomes = [native(label) for label in adapter.classes_]
        self.favourable = next(label for label in self.outcomes if self.is_favourable(label))

    def over(self, wrap: Callable[[Any], Any]) -> "Decider":
        return Decider(self._description, self._adapter, self._cases, self.true_values, wrap(self.model))

    def decide(self, point: Mapping[str, Any]) -> Verdict:
        return self._decide(tuple(point[name] for name in self._cases.columns))

    def rows(self, points: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
        """Make the table of features that the model takes."""
        return pd.DataFrame(
            {name: _column([one[name] for one in points], dtype) for name, dtype in self._dtypes.items()}, copy=False
        )

    def decisions(self, rows: pd.DataFrame) -> list[Any]:
        """The decision of each row, from one call."""
        if self._description.priced:
            return rounded_figures(self._description, self._adapter.quantities(rows))
        return list(map(native, self.model.predict(rows)))

    def leaning(self, rows: pd.DataFrame) -> NDArray[np.float64]:
        """How favourably the model sees each row, on its own scale and apart from any policy."""
        if not self._adapter.scored:
            return np.asarray(shared(self._adapter.modelled)(rows) == self.favourable, float)
        return shared(self._adapter.scores)(rows)[:, self.outcomes.index(self.favourable)]

    def policies_holding(self, rows: pd.DataFrame) -> NDArray[np.intp]:
        return self._adapter.policies.first(rows)

    def lead(self, verdict: Verdict) -> float | None:
        """How far a decision is from turning, from 0 to 1. None without probabilities to tell."""
        if len(verdict.chances) < 2:
            return None
        chances = np.array([list(verdict.chances.values())])
        return lead_of(chances, self.outcomes.index(verdict.decision), self._sample_chances, self._adapter.cutoff)

    def runner_up(self, verdict: Verdict) -> Any:
        """Among three outcomes or more, the one that came nearest to being given. None where scores do not tell."""
        others = {one: chance for one, chance in verdict.chances.items() if one != verdict.decision}
        return max(others, key=others.__getitem__) if len(others) > 1 and self.takes_the_highest else None

    @cached_property
    def takes_the_highest(self) -> bool:
        """Whether the outcome with the highest score is the one given. A model may have a threshold of its own."""
        scores, given = (
            self._sample_chances,
            pd.Index(self.outcomes).get_indexer(pd.Index(self._adapter.modelled(self._sample))),
        )
        return bool((scores[np.arange(len(scores)), given] >= scores.max(axis=1)).all())

    @cached_property
    def _sample_chances(self) -> NDArray[np.float64]:
        return self._adapter.scores(self._sample)

    @property
    def _sample(self) -> pd.DataFrame:
        return self._cases.iloc[:: 1 + len(self._cases) // ROWS_TO_COMPARE_WITH]

    @property
    def grades(self) -> list[Any] | None:
        """The outcomes, the best first, if they have an order."""
        ranks = {one: self._description.outcomes[str(one)].rank for one in self.outcomes}
        if None not in ranks.values():
            return sorted(ranks, key=lambda one: ranks[one] or 0)
        if self._adapter.bands is None or self._adapter.bands.rises is None or self._description.priced:
            return None
        return self.outcomes[::-1] if self._adapter.bands.rises else self.outcomes

    def is_favourable(self, decision: Any) -> bool:
        described = self._description.outcomes.get(str(decision))
        return described is not None and described.favourable

    @property
    def cutoff(self) -> tuple[Any, float] | None:
        """The outcome that takes a stated probability or score, and how much."""
        cutoff = self._adapter.cutoff
        return cutoff and (self.outcomes[cutoff[0]], cutoff[1])

    @cached_property
    def typical_error(self) -> float | None:
        """The median gap between a regressor's output and the true value, on cases unseen in training."""
        known = self.true_values[:ROWS_FOR_THE_TYPICAL_ERROR]
        if known.empty:
            return None
        return float((known - self._adapter.quantities(self._cases.loc[known.index])).abs().median())

    def _verdict(self, values: tuple[Any, ...]) -> Verdict:
        row = self.rows([dict(zip(self._cases.columns, values, strict=True))])
        if self._description.priced:
            figure = float(shared(self._adapter.quantities)(row)[0])
            return Verdict(rounded_figures(self._description, [figure])[0], False, dict, figure)
        decision = native(shared(self.model.predict)(row)[0])
        value = float(self._adapter.quantities(row)[0]) if self._adapter.bands else None
        policy = self.policies_holding(row)[0]
        if policy == NONE:
            return Verdict(decision, self.is_favourable(decision), cache(partial(self._chances, row)), value)
        modelled = native(self._adapter.modelled(row)[0])
        return Verdict(decision, self.is_favourable(decision), dict, None, self._description.policies[policy], modelled)

    def _chances(self, row: pd.DataFrame) -> dict[Any, float]:
        if not hasattr(self.model, "predict_proba"):
            return {}
        return dict(zip(self.outcomes, shared(self.model.predict_proba)(row)[0].tolist(), strict=True))


def _column(values: list[Any], dtype: Any) -> Any:
    """Make a column in the given dtype, unless that cannot hold the values, as integers cannot hold a blank."""
    if dtype.kind == "i" and any(value is None or value % 1 or abs(value) >= 2**63 for value in values):
        return np.array(values, float)
    if isinstance(dtype, np.dtype) and dtype.kind in "if":
        return np.array(values, dtype)
    return pd.Series(values, dtype=object if dtype.kind == "b" and None in values else dtype)
