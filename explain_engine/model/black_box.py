"""The model, known only by what it answers."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explain_engine.errors import ExplainError, check_choice
from explain_engine.features.feature import Floats
from explain_engine.features.values import native
from explain_engine.model.lazy import cached_property
from explain_engine.model.outcome import Outcome

Scale = Literal["probability", "score", "decision", "value"]

MOST_CLASSES = 20


class BlackBox:
    def __init__(self, model: Any, population: pd.DataFrame, favourable: Any, *, takes_strings: bool = False) -> None:
        if not (hasattr(model, "predict") or callable(model)):
            raise ExplainError("The model must have `predict`, or be a function of a DataFrame.")
        self._model = model
        self._population = population
        self._favourable = favourable
        self._takes_strings = takes_strings
        self._predict: Callable[[Any], Any] = getattr(model, "predict", model)
        self._scorer = getattr(model, "predict_proba", None) or getattr(model, "decision_function", None)
        if favourable is not None and hasattr(model, "classes_"):
            self.outcome(favourable)

    @property
    def has_scores(self) -> bool:
        return self._scorer is not None

    def decide(self, frame: pd.DataFrame) -> NDArray[Any]:
        decisions = np.asarray(self._predict(self._input(frame)))
        if decisions.size != len(frame):
            raise ExplainError(f"The model must give one decision a row, but gave {decisions.shape} for {len(frame)}.")
        if pd.isna(decisions).any():
            raise ExplainError("The model gave no decision (NaN or None) for some rows.")
        return decisions.reshape(-1)

    def score(self, frame: pd.DataFrame) -> Floats:
        """One column a class."""
        assert self._scorer is not None
        scores = np.asarray(self._scorer(self._input(frame)), float).reshape(len(frame), -1)
        if scores.shape[1] > 1:
            return scores
        return np.hstack([1 - scores if self.scale == "probability" else -scores, scores])

    @cached_property
    def classes(self) -> tuple[Any, ...] | None:
        """None for a regressor."""
        if hasattr(self._model, "classes_"):
            return tuple(native(label) for label in self._model.classes_)
        seen = np.unique(self._population_decisions)
        is_quantity = seen.dtype.kind in "iuf" and (len(seen) > MOST_CLASSES or bool((seen % 1).any()))
        if is_quantity or isinstance(self._favourable, tuple | list):
            return None
        return tuple(native(label) for label in seen)

    @property
    def scale(self) -> Scale:
        """What the model's scores are."""
        if self.has_scores:
            return "probability" if hasattr(self._model, "predict_proba") else "score"
        return "value" if self.classes is None else "decision"

    @cached_property
    def favourable(self) -> Outcome | None:
        """Unless it is stated, a regressor's upper half."""
        if self._favourable is not None:
            return self.outcome(self._favourable)
        if self.classes is None:
            return Outcome(bounds=(float(np.median(self._population_decisions)), np.inf))
        return None

    def outcome(self, named: Any) -> Outcome:
        """The outcome that a caller names: a class, or (low, high) with None for no bound."""
        if isinstance(named, tuple | list):
            if len(named) != 2 or hasattr(self._model, "classes_"):
                raise ExplainError(f"{named!r} is no outcome: give one class, or (low, high) for a regressor.")
            low, high = named
            return Outcome(bounds=(-np.inf if low is None else low, np.inf if high is None else high))
        if self.classes is None:
            raise ExplainError(f"The model gives a quantity, so name a range (low, high), not {named!r}.")
        # A function may have a class that nobody in the population gets; only a single class leaves room for it.
        if hasattr(self._model, "classes_") or len(self.classes) > 1:
            check_choice("outcome", named, self.classes)
        return Outcome(native(named))

    def _input(self, frame: pd.DataFrame) -> pd.DataFrame | list[str]:
        return frame.iloc[:, 0].tolist() if self._takes_strings else frame

    @cached_property
    def _population_decisions(self) -> NDArray[Any]:
        return self.decide(self._population.copy())
