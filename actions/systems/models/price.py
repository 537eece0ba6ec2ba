"""A regressor whose output is itself the decision: a premium, a rate, a limit or a waiting time.

A case's decision is its figure. Figures on many cases compare the two sides of the average, which are two bands.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from actions.languages.language import CURRENCY_SIGNS, Gender, Language
from actions.systems.describing.description import SIDES, Description, OutcomeDescription
from actions.systems.models.adapter import Adapter
from explain_engine import Reading

DIGITS = 3
HAIR = 1e-6


class Price:
    """How the figure is rounded, compared and worded."""

    def __init__(self, description: Description, language: Language, gender: Gender = "neuter") -> None:
        described, self._language, self._gender = description.prediction, language, gender
        self.label, self.unit, self._decimals = described.label, described.unit, described.decimals or 0
        self.lower_is_better = described.better == "lower"
        self.typical = description.outcomes[SIDES[0]].below or 0.0
        """The average of the table's figures, rounded. It is the edge between the two sides."""
        self.step = 10.0**-self._decimals

    def rounded(self, value: float) -> float:
        return round(float(value), self._decimals) + 0.0

    def are_same(self, one: float, other: float) -> bool:
        """Two figures that were rounded by different programs may be a step apart."""
        return abs(one - other) < 1.5 * self.step

    def gain(self, before: float, after: float) -> float:
        """By how much the second figure is the better one. It is negative if it is worse."""
        return self.rounded(before - after if self.lower_is_better else after - before)

    def reaches(self, figure: float, aim: float) -> bool:
        """As with bands, a lower figure must be under the aim, and a higher one at least it."""
        return figure < aim if self.lower_is_better else figure >= aim

    def bounds(self, aim: float) -> tuple[float | None, float | None]:
        """The model's outputs that reach an aim once they are rounded."""
        edge = self.rounded(aim) - self.step / 2
        return (None, edge - self.step * HAIR) if self.lower_is_better else (edge + self.step * HAIR, None)

    def aim_in(self, bounds: Sequence[float | None]) -> float:
        return self.rounded(next(one for one in bounds if one is not None) + self.step / 2)

    def show(self, value: float) -> str:
        return self._language.amount(self.rounded(value), self.unit, exact=True)

    def show_gap(self, gap: float) -> str:
        """Word the size of a difference. That between two percentages is in points."""
        unit = self._language.figures["points"] if self.unit == "%" else self.unit
        return self._language.amount(abs(self.rounded(gap)), unit, exact=True)

    def outcome(self, decision: Any) -> str:
        """Word a figure, or a side of the average, so that it completes "the application was …"."""
        words = self._language.figures
        if isinstance(decision, str) and decision not in SIDES and decision[0].isalpha():
            return decision  # a range, in the words of an expert's method
        side, value = (decision, self.typical) if decision in SIDES else ("at", float(decision))
        return words.get(f"{side}_{self._gender}", words[side]).format(self.show(value))


class Regressor:
    """What the engine explains on a price: the model's own number, so that weights and curves are in its unit."""

    _estimator_type = "regressor"

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter

    def predict(self, features: pd.DataFrame) -> NDArray[np.float64]:
        return self._adapter.quantities(features)

    def askwhy_reading(self) -> Reading:
        return self._adapter.askwhy_reading()._replace(signs=(1,))


def rounded_figures(description: Description, figures: ArrayLike) -> list[float]:
    """The model's outputs as decisions. Python rounds the decimal that is shown, where NumPy may be a step off."""
    return [round(one, description.prediction.decimals or 0) + 0.0 for one in np.asarray(figures, float).tolist()]


def with_sides(description: Description, figures: ArrayLike) -> Description:
    """Give a price its two bands, and its decimals if it has none, from the table's figures."""
    described, values = description.prediction, np.asarray(figures, float)
    size = float(np.abs(values).mean()) or 1.0
    needed = min(max(DIGITS - 1 - math.floor(math.log10(size)), 0), 6)
    usual = 2 if needed and described.unit in CURRENCY_SIGNS else needed
    decimals = usual if described.decimals is None else described.decimals
    typical, is_lower = round(float(f"{values.mean():.{DIGITS}g}"), decimals), described.better == "lower"
    sides = (
        OutcomeDescription(below=typical, favourable=is_lower),
        OutcomeDescription(at_least=typical, favourable=not is_lower),
    )
    prediction = described.model_copy(update={"decimals": decimals})
    return description.model_copy(update={"outcomes": dict(zip(SIDES, sides, strict=True)), "prediction": prediction})


def price_faults(description: Description) -> Iterator[str]:
    """Check a description as the operator wrote it."""
    if description.prediction.better is None or (description.banded and not description.priced):
        return
    if description.outcomes:
        yield "outcomes: with `better` under [prediction], the figure is the outcome. Remove them, or give them bands."
    if description.policies:
        yield "policies: a rule gives one of the outcomes, and a figure has none. Cut it into bands, or remove them."
    if description.text:
        yield "prediction.better: a figure is explained by the columns of a table. For texts, cut it into bands."
