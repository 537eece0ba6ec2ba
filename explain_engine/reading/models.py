"""Reads a model through whatever wraps it."""

from __future__ import annotations

from collections.abc import Callable
from inspect import signature
from typing import Any

from explain_engine.reading import boosters, glass_boxes, scikit
from explain_engine.reading.ensembles import ENSEMBLES, parts_of, read_ensemble
from explain_engine.reading.kinds import classes_of
from explain_engine.reading.natives import Method, Native
from explain_engine.reading.structures import LIBRARIES, Reading, Unreadable, as_matrix, library_of, package_of
from explain_engine.reading.wrappers import layers_of, passed_through

READERS: dict[str, Callable[[Any], Reading]] = {
    "lightgbm": boosters.read_lightgbm,
    "xgboost": boosters.read_xgboost,
    "catboost": boosters.read_catboost,
    "interpret": glass_boxes.read_ebm,
    "sklearn": lambda model: (
        read_ensemble(model, read_model) if type(model).__name__ in ENSEMBLES else scikit.read(model)
    ),
}


def read_model(model: Any) -> Reading:
    """Raises `Unreadable`. What it gives is still to be checked against the model's answers."""
    if hasattr(type(model), "askwhy_reading"):
        reading: Reading = model.askwhy_reading()
        return reading
    *outer, last = layers = layers_of(model)
    if library_of(last.model) not in READERS:
        raise Unreadable("the model can only be called")
    if own := [type(layer.model).__name__ for layer in layers if _scores_by_its_own_code(layer.model)]:
        raise Unreadable(f"{own[0]} has code of its own, so what can be read does not give its answers")
    reading = READERS[library_of(last.model)](last.model)
    reading = reading._replace(margins_decide=not any(_has_its_own(one.model, "predict") for one in layers))
    return behind(lambda rows: passed_through(outer, rows), reading, all(layer.is_columnwise for layer in outer))


class Member:
    """One of the models of an ensemble, as a model of the ensemble's input and classes."""

    def __init__(self, model: Any, transform: Method, classes: list[Any], is_columnwise: bool) -> None:
        self._model, self._transform, self._is_columnwise = model, transform, is_columnwise
        if classes:
            self.classes_, self.predict_proba = classes, lambda rows: model.predict_proba(transform(rows))
        else:
            self._estimator_type = "regressor"

    def predict(self, rows: Any) -> Any:
        return self._model.predict(self._transform(rows))

    def askwhy_reading(self) -> Reading:
        return behind(self._transform, read_model(self._model), self._is_columnwise)


def members_of(model: Any) -> list[tuple[float, Member]]:
    """The models whose scores this one's are the weighted mean of, with their weights. Most have none."""
    *outer, last = layers = layers_of(model)
    if library_of(last.model) != "sklearn" or any(_scores_by_its_own_code(layer.model) for layer in layers):
        return []
    shared = (lambda rows: passed_through(outer, rows)), classes_of(model), all(one.is_columnwise for one in outer)
    return [(share, Member(one, *shared)) for share, one in parts_of(last.model)]


def margins_of(model: Any) -> Method | None:
    """Find what gives a model's outputs before their link, by row and output. Its structure need not be readable."""
    *outer, last = layers = layers_of(model)
    finders: dict[str, Callable[[Any], Method | None]] = {
        "lightgbm": boosters.lightgbm_margins,
        "xgboost": boosters.xgboost_margins,
        "catboost": boosters.catboost_margins,
        "sklearn": scikit.margins,
        "statsmodels": _linear_predictor,
    }
    if library_of(last.model) not in finders or any(_scores_by_its_own_code(layer.model) for layer in layers):
        return None
    margins = finders[library_of(last.model)](last.model)
    return None if margins is None else lambda rows: margins(passed_through(outer, rows))


def behind(transform: Method, reading: Reading, is_columnwise: bool) -> Reading:
    """The reading of a model that gets its input through `transform`."""
    return reading._replace(
        columns=lambda rows: reading.columns(transform(rows)),
        margins=lambda rows: reading.margins(transform(rows)),
        is_columnwise=is_columnwise and reading.is_columnwise,
    )


def _scores_by_its_own_code(model: Any) -> bool:
    """Whether a subclass has replaced a method that gives the scores. No trial could show what that does everywhere."""
    methods = ("predict_proba", "decision_function") if classes_of(model) else ("predict",)
    return any(_has_its_own(model, method) for method in methods)


def _has_its_own(model: Any, method: str) -> bool:
    if isinstance(model, Native):
        return False
    defining = next((kind for kind in type(model).__mro__ if method in vars(kind)), None)
    is_replaced = method in getattr(model, "__dict__", ())
    return is_replaced or bool(defining and package_of(defining) not in (*LIBRARIES, "imblearn"))


def _linear_predictor(fit: Any) -> Method | None:
    if "which" not in signature(fit.model.predict).parameters or fit.params.ndim > 1:
        return None
    return lambda rows: as_matrix(fit.predict(rows, which="linear"))
