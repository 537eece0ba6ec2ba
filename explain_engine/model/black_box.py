"""The model, known only by what it answers."""

from collections.abc import Callable
from copy import copy
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explain_engine.errors import ExplainError, check_choice
from explain_engine.features.feature import Floats
from explain_engine.features.values import native
from explain_engine.model.lazy import cached_property
from explain_engine.model.outcome import Outcome
from explain_engine.model.shared_calls import shared
from explain_engine.reading.kinds import classes_of, has_several_targets, is_regressor
from explain_engine.reading.models import margins_of, members_of, read_model
from explain_engine.reading.structures import Reading, Unreadable

Scale = Literal["probability", "score", "decision", "value"]

Converter = Callable[[pd.DataFrame], Any]
MOST_CLASSES = 20
CERTAIN = 1e-9
ONE_TARGET = "Of several targets, explain one: give a function that picks it."


class BlackBox:
    def __init__(self, model: Any, population: pd.DataFrame, favourable: Any, convert: Converter) -> None:
        """`convert` turns a DataFrame into what the model takes."""
        self._model, self._population, self._favourable, self.as_input = model, population, favourable, convert
        self._predict = shared(self._answers_of(getattr(model, "predict", model)))
        scorer = getattr(model, "predict_proba", None) or getattr(model, "decision_function", None)
        self._scorer = scorer and shared(self._answers_of(scorer))
        if has_several_targets(model):
            raise ExplainError(f"The model makes several decisions on each row. {ONE_TARGET}")
        self._stated, self._is_regressor = _stated_classes(model), is_regressor(model)
        self._value_scale: Scale = "value"
        if favourable is not None and self._stated:
            self.outcome(favourable)

    @property
    def has_scores(self) -> bool:
        return self._scorer is not None or self._probability_labels is not None

    def decide(self, frame: pd.DataFrame) -> NDArray[Any]:
        return self._decisions(self._predict(frame), len(frame))

    def _decisions(self, decisions: NDArray[Any], count: int) -> NDArray[Any]:
        if _are_probabilities(decisions) and self._probability_labels is not None:
            return np.asarray(np.array(self._probability_labels)[decisions.argmax(axis=1)])
        if decisions.size != count:
            gave = f"gave {decisions.shape} for {count}"
            raise ExplainError(f"The model must give one decision a row, but {gave}. {ONE_TARGET}")
        if pd.isna(decisions).any():
            raise ExplainError("The model gave no decision (NaN or None) for some rows.")
        return decisions.reshape(-1)

    def score(self, frame: pd.DataFrame) -> Floats:
        """One column a class."""
        scores = np.asarray((self._scorer or self._predict)(frame), float).reshape(len(frame), -1)
        if scores.shape[1] > 1:
            return scores
        return np.hstack([1 - scores if self.scale == "probability" else -scores, scores])

    @property
    def reading(self) -> Reading:
        """Raises `Unreadable`."""
        if isinstance(self._reading, str):
            raise Unreadable(self._reading)
        return self._reading

    @cached_property
    def members(self) -> "list[tuple[float, BlackBox]]":
        """The models whose scores this one's are the weighted mean of, with their weights. None if it is read whole."""
        members = members_of(self._model) if isinstance(self._reading, str) else []
        return [(share, BlackBox(one, self._population, self._favourable, self.as_input)) for share, one in members]

    def on_raw_scale(self) -> "BlackBox":
        """The same model, scored by its margin, or else by the log-odds of its probabilities."""
        raw = copy(self)
        vars(raw).update(classes=self.classes, favourable=self.favourable, _probability_labels=self._probability_labels)
        if self.scale == "probability":
            raw._model, raw._scorer, raw._reading = None, shared(self._margins), self._reading
        elif self.scale == "value" and (margins := margins_of(self._model)):
            linked = self._answers_of(margins)
            if not are_alike(linked(self._population.copy()).ravel(), self._population_decisions):
                raw._predict, raw._value_scale = shared(linked), "score"
        return raw

    @cached_property
    def classes(self) -> tuple[Any, ...] | None:
        """None for a regressor. Only a model that does not tell, such as a function, is judged by its answers."""
        if self._stated or self._is_regressor:
            return self._stated or None
        seen = np.unique(self._population_decisions)
        if self._probability_labels is not None:
            return self._probability_labels
        is_quantity = seen.dtype.kind in "iuf" and (len(seen) > MOST_CLASSES or bool((seen % 1).any()))
        if is_quantity or isinstance(self._favourable, tuple | list):
            return None
        return tuple(native(label) for label in seen)

    @property
    def scale(self) -> Scale:
        """What the model's scores are."""
        if self.has_scores:
            return "probability" if hasattr(self._model, "predict_proba") or not self._scorer else "score"
        return self._value_scale if self.classes is None else "decision"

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
            if len(named) != 2 or self._stated:
                raise ExplainError(f"{named!r} is no outcome: give one class, or (low, high) for a regressor.")
            low, high = named
            return Outcome(bounds=(-np.inf if low is None else low, np.inf if high is None else high))
        if self.classes is None:
            raise ExplainError(f"The model gives a quantity, so name a range (low, high), not {named!r}.")
        # A function may have a class that nobody in the population gets; only a single class leaves room for it.
        if self._stated or len(self.classes) > 1:
            check_choice("outcome", named, self.classes)
        return Outcome(native(named))

    def _answers_of(self, method: Callable[[Any], Any]) -> Callable[[pd.DataFrame], NDArray[Any]]:
        return lambda frame: np.asarray(method(self.as_input(frame)))

    def _margins(self, frame: pd.DataFrame) -> Floats:
        if isinstance(self._reading, Reading):
            margins = np.asarray(self._reading.margins(self.as_input(frame)))
            return margins if margins.shape[1] > 1 else margins * self._reading.signs
        if method := margins_of(self._model) or getattr(self._model, "decision_function", None):
            return np.asarray(method(self.as_input(frame)))
        chances = self.score(frame).clip(CERTAIN, 1 - CERTAIN)
        return np.asarray(np.log(chances / (1 - chances)))

    @cached_property
    def _reading(self) -> Reading | str:
        try:
            return read_model(self._model)
        except Unreadable as refusal:
            return str(refusal)
        except (AttributeError, KeyError, IndexError, TypeError, ValueError) as error:
            return f"reading it failed with {type(error).__name__}"  # a library may change what lies inside

    @cached_property
    def _population_answers(self) -> NDArray[Any]:
        return self._predict(self._population.copy())

    @cached_property
    def _population_decisions(self) -> NDArray[Any]:
        return self._decisions(self._population_answers, len(self._population))

    @cached_property
    def _probability_labels(self) -> tuple[Any, ...] | None:
        """For a function that gives a probability for each class: their columns' labels, or else their positions."""
        if self._scorer or self._stated or self._is_regressor or not _are_probabilities(self._population_answers):
            return None
        answers = getattr(self._model, "predict", self._model)(self.as_input(self._population[:1].copy()))
        return tuple(map(native, getattr(answers, "columns", range(self._population_answers.shape[1]))))


def _stated_classes(model: Any) -> tuple[Any, ...]:
    """A detector of outliers has no `classes_` for its -1 and 1."""
    if any(kind.__name__ == "OutlierMixin" for kind in type(getattr(model, "_final_estimator", model)).__mro__):
        return (-1, 1)
    return tuple(map(native, classes_of(model)))


def are_alike(margins: NDArray[Any], scores: NDArray[Any]) -> bool:
    """Whether a model's margins are its very scores, so that it has no link."""
    return bool(np.allclose(scores, margins, 0, 1e-6 * max(np.abs(scores).max(), 1e-9)))


def _are_probabilities(answers: NDArray[Any]) -> bool:
    has_columns = answers.ndim == 2 and answers.shape[1] > 1 and answers.dtype.kind == "f"
    return has_columns and bool((answers >= 0).all() and np.allclose(answers.sum(axis=1), 1, atol=1e-3))
