"""Reads a model through whatever wraps it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from explain_engine.reading import boosters, scikit
from explain_engine.reading.estimators import Native
from explain_engine.reading.structures import Reading, Unreadable, library_of

READERS = {
    "lightgbm": boosters.read_lightgbm,
    "xgboost": boosters.read_xgboost,
    "catboost": boosters.read_catboost,
    "sklearn": scikit.read,
}
THIN_WRAPPERS = {
    "best_estimator_": ("GridSearchCV", "RandomizedSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV"),
    "estimator_": ("FixedThresholdClassifier", "TunedThresholdClassifierCV"),
    "estimator": ("FrozenEstimator",),
}
"""By the attribute that holds the model whose scores they pass on."""


def read_model(model: Any) -> Reading:
    """Raises `Unreadable`. What it gives is still to be checked against the model's answers."""
    if hasattr(type(model), "askwhy_reading"):
        reading: Reading = model.askwhy_reading()
        return reading
    if isinstance(model, Native):
        return behind(model.typed, read_model(model.native))
    library, kind = library_of(model), type(model).__name__
    if library == "sklearn" and hasattr(model, "steps"):
        return behind(lambda rows: _transformed(rows, model.steps[:-1]), read_model(model.steps[-1][1]))
    if library == "optbinning" and kind == "Scorecard":
        metrics = None, model._metric_special, model._metric_missing
        return behind(lambda rows: model._transform(rows, *metrics), read_model(model.estimator_))
    for attribute, kinds in THIN_WRAPPERS.items():
        if kind in kinds:
            return read_model(getattr(model, attribute))
    if library not in READERS:
        raise Unreadable("the model can only be called")
    return READERS[library](model)


def behind(transform: Callable[[Any], Any], reading: Reading) -> Reading:
    """The reading of a model that gets its input through `transform`."""
    return reading._replace(
        columns=lambda rows: reading.columns(transform(rows)), margins=lambda rows: reading.margins(transform(rows))
    )


def _transformed(rows: Any, steps: list[tuple[str, Any]]) -> Any:
    for _, step in steps:
        # "passthrough" and a resampler change nothing when the model is asked.
        rows = step.transform(rows) if hasattr(step, "transform") else rows
    return rows
