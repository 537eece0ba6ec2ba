"""Reads a model through whatever wraps it."""

from __future__ import annotations

from collections.abc import Callable
from inspect import signature
from typing import Any

from explain_engine.reading import boosters, scikit
from explain_engine.reading.kinds import classes_of
from explain_engine.reading.natives import Method, Native
from explain_engine.reading.structures import LIBRARIES, Reading, Unreadable, as_matrix, library_of, package_of
from explain_engine.reading.wrappers import layers_of, passed_through

READERS = {
    "lightgbm": boosters.read_lightgbm,
    "xgboost": boosters.read_xgboost,
    "catboost": boosters.read_catboost,
    "sklearn": scikit.read,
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
    return behind(lambda rows: passed_through(outer, rows), reading, all(layer.is_columnwise for layer in outer))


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
    if isinstance(model, Native):
        return False
    for method in ("predict_proba", "decision_function") if classes_of(model) else ("predict",):
        defining = next((kind for kind in type(model).__mro__ if method in vars(kind)), None)
        if defining and package_of(defining) not in (*LIBRARIES, "imblearn"):
            return True
    return False


def _linear_predictor(fit: Any) -> Method | None:
    if "which" not in signature(fit.model.predict).parameters or fit.params.ndim > 1:
        return None
    return lambda rows: as_matrix(fit.predict(rows, which="linear"))
