"""Gives a library's own kind of model the methods and attributes of a scikit-learn estimator."""

from __future__ import annotations

import json
from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.reading.boosters import as_dmatrix, fields_of, xgboost_categories
from explain_engine.reading.structures import library_of


class Native:
    """A regressor, or any model whose output is taken as it is."""

    def __init__(self, native: Any, outputs: Any, names: list[str], levels: dict[int, list[Any]], count: int) -> None:
        self.native, self._outputs, self.levels, self.n_features_in_ = native, outputs, levels, count
        """`levels` has those of each categorical column, by its position."""
        if names and names not in ([f"{made_up}{at}" for at in range(count)] for made_up in ("Column_", "f", "")):
            self.feature_names_in_ = np.array(names, object)

    def predict(self, rows: Any) -> Any:
        return self._outputs(self.typed(rows))

    def typed(self, rows: Any) -> Any:
        """A booster takes levels only as pandas categories."""
        if not hasattr(rows, "iloc"):
            return rows
        return rows.astype({rows.columns[at]: "category" for at in self.levels})


class NativeClassifier(Native):
    classes_: Any

    def predict(self, rows: Any) -> Any:
        return self.classes_[self.predict_proba(rows).argmax(axis=1)]

    def predict_proba(self, rows: Any) -> Any:
        given = np.asarray(self._outputs(self.typed(rows)), float).reshape(rows.shape[0], -1)
        return given if given.shape[1] > 1 else np.hstack([1 - given, given])


def as_estimator(model: Any, *, classify: bool = True) -> Any:
    """Without `classify`, a booster that gives a probability stays a function of that number."""
    library, kind = library_of(model), type(model).__name__
    if library == "lightgbm" and kind == "Booster":
        return _lightgbm(model, classify)
    if library == "xgboost" and kind == "Booster":
        return _xgboost(model, classify)
    if library == "catboost":
        return _catboost(model, classify)
    if library == "optbinning" and kind == "Scorecard":
        classes = getattr(model.estimator_, "classes_", ())
        names = list(model.binning_process_.variable_names)
        return _made(model, model.predict_proba if len(classes) else model.predict, names, {}, len(names), classes)
    return _with_a_score_a_class(model)


def _made(native: Any, outputs: Any, names: Any, levels: dict[int, list[Any]], count: int, classes: Any) -> Native:
    if not len(classes):
        return Native(native, outputs, list(names or ()), levels, count)
    classifier = NativeClassifier(native, outputs, list(names or ()), levels, count)
    classifier.classes_ = np.asarray(classes)
    return classifier


def _lightgbm(booster: Any, classify: bool) -> Native:
    objective = fields_of(booster.model_to_string(num_iteration=1).partition("\nTree=")[0]).get("objective", [""])[0]
    count = max(2, booster.num_model_per_iteration())
    is_classifier = classify and objective.startswith(("binary", "multiclass", "cross_entropy"))
    names, classes = booster.feature_name(), range(count if is_classifier else 0)
    return _made(booster, booster.predict, names, lightgbm_categories(booster), len(names), classes)


def lightgbm_categories(booster: Any) -> dict[int, list[Any]]:
    stated = (booster.params.get(name) for name in ("categorical_column", "categorical_feature"))
    positions = next((one for one in stated if isinstance(one, list)), [])
    levels = booster.pandas_categorical or []
    return {at: list(levels[place]) for place, at in enumerate(positions)} if len(levels) == len(positions) else {}


def _xgboost(booster: Any, classify: bool) -> Native:
    learner = json.loads(booster.save_config())["learner"]
    objective, count = learner["objective"]["name"], max(2, int(learner["learner_model_param"]["num_class"]))
    is_classifier = classify and objective in ("binary:logistic", "multi:softprob", "multi:softmax")

    def outputs(rows: Any) -> Any:
        if hasattr(rows, "iloc") and not booster.feature_names:
            rows = rows.to_numpy()
        if not (is_classifier and objective == "multi:softmax"):
            return booster.predict(as_dmatrix(rows))
        odds = np.exp(booster.predict(as_dmatrix(rows), output_margin=True).astype(float))
        return odds / odds.sum(axis=1, keepdims=True)

    names, classes = booster.feature_names, range(count if is_classifier else 0)
    return _made(booster, outputs, names, xgboost_categories(booster), booster.num_features(), classes)


def _catboost(model: Any, classify: bool) -> Any:
    if not model.is_fitted():
        return model
    classes = model.classes_ if classify or hasattr(model, "predict_proba") else ()
    coded = model.get_cat_feature_indices()

    def outputs(rows: Any) -> Any:
        return model.predict(rows, "Probability") if len(classes) else model.predict(rows)

    made = _made(model, outputs, model.feature_names_, {}, len(model.feature_names_), classes)
    made.typed = lambda rows: _with_whole_codes(rows, coded)  # type: ignore[method-assign]
    if hasattr(model, "predict_proba"):  # it may have a threshold of its own
        made.predict = lambda rows: np.ravel(model.predict(made.typed(rows)))  # type: ignore[method-assign]
    return made


def _with_whole_codes(rows: Any, positions: list[int]) -> Any:
    """CatBoost takes a category as a text or an integer, and never as 3.0."""
    if not isinstance(rows, pd.DataFrame):
        return rows
    floats = [name for name in rows.columns[positions] if rows[name].dtype.kind == "f" and not rows[name].hasnans]
    return rows.astype(dict.fromkeys(floats, "int64"))


def _with_a_score_a_class(model: Any) -> Any:
    """Copy a support vector machine that scores each pair of classes. Its decisions stay the same."""
    steps = getattr(model, "steps", None)
    last = steps[-1][1] if isinstance(steps, list) else model
    if getattr(last, "decision_function_shape", None) != "ovo":
        return model
    last = copy(last)
    last.decision_function_shape = "ovr"
    if not isinstance(steps, list):
        return last
    model = copy(model)
    model.steps = [*steps[:-1], (steps[-1][0], last)]
    return model
