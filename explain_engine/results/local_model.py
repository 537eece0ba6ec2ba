"""Importances that are the coefficients of a simple model of the point's neighbourhood."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from explain_engine.features.feature import Floats
from explain_engine.results.importance import Contribution, Importance, as_weights

Proxy = Callable[[pd.DataFrame], Floats]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class LocalModel(Importance):
    proxy: Proxy
    withheld: tuple[Contribution, ...] = ()
    """What the contributions would be, if the fit were good enough to give them as reasons."""

    @property
    def weights(self) -> pd.Series:
        """Also where they are withheld."""
        return as_weights(self.contributions or self.withheld)

    def predict(self, frame: pd.DataFrame) -> Floats:
        """The simple model's estimate of each row's score."""
        return self.proxy(frame)

    def _lines(self) -> list[str]:
        return [*super()._lines(), f"(fit {self.quality['fit']:.2f})"] if "rough" not in self.notes else []
