"""Makes what a caller gives as the model into something with `predict`, or a plain function."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

import pandas as pd

from explain_engine.errors import ExplainError
from explain_engine.reading.estimators import as_estimator
from explain_engine.reading.kinds import classes_of, is_regressor

METHODS = ("predict", "predict_proba", "decision_function")
NO_WORDS = "."


def as_model(given: Any, favourable: Any) -> Any:
    """An estimator's `predict_proba` stands for the estimator. With a range as favourable, a booster gives a number."""
    if getattr(given, "__name__", None) == "predict_proba" and hasattr(getattr(given, "__self__", None), "predict"):
        given = given.__self__
    if not (hasattr(given, "predict") or callable(given)):
        raise ExplainError("The model must have `predict`, or be a function of a DataFrame.")
    return as_estimator(given, classify=not isinstance(favourable, tuple | list))


def sparing_empty_texts(model: Any) -> Any:
    """If a model fails on a text from which every word was removed, it gets a full stop in its place."""
    methods = {name: partial(_spared, getattr(model, name)) for name in METHODS if hasattr(model, name)}
    kind = {"classes_": classes_of(model), "_estimator_type": "regressor" if is_regressor(model) else None}
    return SimpleNamespace(**methods, **kind) if "predict" in methods else partial(_spared, model)


def _spared(method: Callable[[Any], Any], texts: pd.DataFrame | list[str]) -> Any:
    try:
        return method(texts)
    except Exception:
        if "" not in (texts if isinstance(texts, list) else texts.iloc[:, 0].tolist()):
            raise
    return method([text or NO_WORDS for text in texts] if isinstance(texts, list) else texts.replace("", NO_WORDS))
