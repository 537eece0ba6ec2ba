"""Gives any model the methods of a scikit-learn estimator, each of which means what its name says."""

from __future__ import annotations

from copy import copy
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError
from explain_engine.reading import boosters
from explain_engine.reading.kinds import classes_of, gives_probabilities, names_of, real_names
from explain_engine.reading.models import margins_of
from explain_engine.reading.natives import Native
from explain_engine.reading.structures import library_of
from explain_engine.reading.wrappers import innermost

CONSTANTS = ("const", "Intercept")
"""What statsmodels' `add_constant` and patsy call a column of ones."""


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
        return _scorecard(model)
    if library == "statsmodels" and hasattr(model, "params"):
        return _statsmodels(model)
    inner = innermost(model)
    if classes_of(model) and library_of(inner) in ("lightgbm", "xgboost") and not gives_probabilities(inner):
        return _scored_by_margin(model)
    return _with_a_score_a_class(model)


def _lightgbm(booster: Any, classify: bool) -> Native:
    names, objective = booster.feature_name(), boosters.lightgbm_objective(booster)
    made = Native(booster, real_names(names), len(names), boosters.lightgbm_categories(booster))
    classes, is_probability = range(max(2, booster.num_model_per_iteration())), gives_probabilities(booster)
    if classify and is_probability:
        return made.as_classifier(classes, booster.predict, are_probabilities=True)
    if classify and objective == "cross_entropy_lambda":  # it gives an intensity, which LGBMClassifier cuts at 0.5
        margins = boosters.lightgbm_margins(booster)
        return made.as_classifier(
            classes, margins, are_probabilities=False, labels=lambda rows: (booster.predict(rows) > 0.5).astype(int)
        )
    return made.as_function(booster.predict, is_regressor=not is_probability)


def _xgboost(booster: Any, classify: bool) -> Native:
    learner, margins = boosters.xgboost_learner(booster), boosters.xgboost_margins(booster)
    objective, classes = learner["objective"]["name"], range(max(2, int(learner["learner_model_param"]["num_class"])))
    names, levels = real_names(booster.feature_names, "f{}", "{}"), boosters.xgboost_categories(booster)
    made = Native(booster, names, booster.num_features(), levels)

    def outputs(rows: Any) -> Any:
        return booster.predict(boosters.as_dmatrix(booster, rows))

    def softmax(rows: Any) -> Any:
        odds = np.exp(margins(rows))
        return odds / odds.sum(axis=1, keepdims=True)

    if not (classify and objective in boosters.XGBOOST_CLASSIFIERS):
        return made.as_function(outputs, is_regressor=objective not in boosters.XGBOOST_CLASSIFIERS)
    if objective == "binary:hinge":
        return made.as_classifier(classes, margins, are_probabilities=False)
    return made.as_classifier(classes, softmax if objective == "multi:softmax" else outputs, are_probabilities=True)


def _catboost(model: Any, classify: bool) -> Any:
    if not model.is_fitted():
        return model
    coded, names = model.get_cat_feature_indices(), model.feature_names_
    made = Native(model, real_names(names, "{}"), len(names), typed=lambda rows: _with_whole_codes(rows, coded))
    if hasattr(model, "predict_proba"):
        return made.as_classifier(model.classes_, model.predict_proba, are_probabilities=True, labels=model.predict)
    if not (classify and classes_of(model)):
        return made.as_function(model.predict, is_regressor=True)
    return made.as_classifier(
        model.classes_,
        lambda rows: model.predict(rows, "Probability"),
        are_probabilities=True,
        labels=lambda rows: model.predict(rows, "Class"),
    )


def _with_whole_codes(rows: Any, positions: list[int]) -> Any:
    """CatBoost takes a category as a text or an integer, and never as 3.0."""
    if not isinstance(rows, pd.DataFrame):
        return rows
    floats = [name for name in rows.columns[positions] if rows[name].dtype.kind == "f" and not rows[name].hasnans]
    return rows.astype(dict.fromkeys(floats, "int64"))


def _scorecard(card: Any) -> Native:
    names, classes = list(card.binning_process_.variable_names), classes_of(card.estimator_)
    made = Native(card, names, len(names))
    if not classes:
        return made.as_function(card.predict, is_regressor=True)
    return made.as_classifier(classes, card.predict_proba, are_probabilities=True, labels=card.predict)


def _statsmodels(fit: Any) -> Native:
    """Unless it has a formula, it takes its columns by position, and among them the constant that its maker added."""
    model, kinds = fit.model, {kind.__name__ for kind in type(fit.model).__mro__}
    is_regressor = not kinds.intersection(("MultinomialModel", "OrderedModel"))  # these give a probability a class
    if getattr(model, "formula", None) is not None:
        return Native(fit, [], None).as_function(fit.predict, is_regressor=is_regressor)
    # Parameters that belong to no column, such as a dispersion, are named last.
    columns = model.exog_names[: len(model.exog_names) - getattr(model, "k_extra", 0)]
    constant = next((at for at, name in enumerate(columns) if name in CONSTANTS), None)
    own = [name for at, name in enumerate(columns) if at != constant]

    def typed(rows: Any) -> Any:
        values = np.asarray(rows, float)
        if values.shape[1] not in (len(own), len(columns)):
            raise ExplainError(f"The model takes the columns {', '.join(own)}, and the table has {values.shape[1]}.")
        return values if constant is None or values.shape[1] == len(columns) else np.insert(values, constant, 1, axis=1)

    made = Native(fit, own if type(model.data).__name__ == "PandasData" else [], len(own), typed=typed)
    return made.as_function(fit.predict, is_regressor=is_regressor)


def _scored_by_margin(model: Any) -> Any:
    """A classifier whose `predict_proba` gives no probabilities. With a custom objective, LightGBM gives no labels."""
    inner, margins = innermost(model), margins_of(model)
    if margins is None:
        return model
    has_labels = library_of(inner) != "lightgbm" or boosters.lightgbm_objective(inner) != "custom"
    made = Native(model, names_of(model), getattr(model, "n_features_in_", None))
    return made.as_classifier(
        model.classes_, margins, are_probabilities=False, labels=model.predict if has_labels else None
    )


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
