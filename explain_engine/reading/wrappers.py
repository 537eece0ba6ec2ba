"""Finds the model inside pipelines, searches and the like, and what lies between the table and that model."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from explain_engine.reading.natives import Method, Native
from explain_engine.reading.structures import library_of, package_of

THIN_WRAPPERS = {
    **dict.fromkeys(
        ("GridSearchCV", "RandomizedSearchCV", "HalvingGridSearchCV", "HalvingRandomSearchCV"), "best_estimator_"
    ),
    **dict.fromkeys(("FixedThresholdClassifier", "TunedThresholdClassifierCV"), "estimator_"),
    "FrozenEstimator": "estimator",
}
"""Each with the attribute that holds the model whose scores it passes on."""
COLUMNWISE = (
    *("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler", "PowerTransformer", "QuantileTransformer"),
    *("OneHotEncoder", "OrdinalEncoder", "TargetEncoder", "KBinsDiscretizer", "Binarizer", "SplineTransformer"),
    *("SimpleImputer", "MissingIndicator", "SelectorMixin", "BinningProcess"),
)
"""The transformers that make each of their columns from one column."""


class Layer(NamedTuple):
    model: Any
    passes: Method = lambda rows: rows
    """From its input to that of the next layer."""
    is_columnwise: bool = True
    """Whether its library vouches that `passes` makes each column from one column."""


def layers_of(model: Any) -> list[Layer]:
    """List a model and each that lies inside it. The last gives the scores."""
    library, kind = library_of(model), type(model).__name__
    if isinstance(model, Native):
        return [Layer(model, model.typed), *layers_of(model.native)]
    if library == "sklearn" and hasattr(model, "steps"):
        *steps, last = (step for _, step in model.steps)
        own = Layer(model, lambda rows: _transformed(rows, steps), all(map(_is_columnwise, steps)))
        return [own, *layers_of(last)]
    if library == "optbinning" and kind == "Scorecard":
        own = Layer(model, lambda rows: model._transform(rows, None, model._metric_special, model._metric_missing))
        return [own, *layers_of(model.estimator_)]
    inner = getattr(model, THIN_WRAPPERS[kind], None) if kind in THIN_WRAPPERS else None
    return [Layer(model)] if inner is None else [Layer(model), *layers_of(inner)]


def innermost(model: Any) -> Any:
    return layers_of(model)[-1].model


def passed_through(layers: list[Layer], rows: Any) -> Any:
    for layer in layers:
        rows = layer.passes(rows)
    return rows


def _transformed(rows: Any, steps: list[Any]) -> Any:
    for step in steps:
        # "passthrough" and a resampler change nothing when the model is asked.
        rows = step.transform(rows) if hasattr(step, "transform") else rows
    return rows


def _is_columnwise(step: Any) -> bool:
    if not hasattr(step, "transform") or getattr(step, "n_features_in_", None) == 1:
        return True
    if package_of(type(step)) not in ("sklearn", "imblearn", "optbinning"):
        return False
    if hasattr(step, "transformers_"):
        return all(isinstance(chosen, str) or _is_columnwise(one) for _, one, chosen in step.transformers_)
    if parts := getattr(step, "steps", None) or getattr(step, "transformer_list", None):
        return all(_is_columnwise(one) for _, one in parts)
    if type(step).__name__ == "FunctionTransformer":
        return step.func is None or isinstance(step.func, np.ufunc)
    return any(kind.__name__ in COLUMNWISE for kind in type(step).__mro__)
