"""What a model's own library says that it is. Nothing here looks at a model's answers."""

from __future__ import annotations

from typing import Any

import numpy as np

from explain_engine.reading.boosters import lightgbm_objective, xgboost_learner
from explain_engine.reading.natives import Native
from explain_engine.reading.structures import library_of
from explain_engine.reading.wrappers import innermost, layers_of

BOOSTERS = ("lightgbm", "xgboost", "catboost")
NAMES = ("feature_names_", "feature_name_", "feature_names")
"""Where a library may keep the names of the columns, if not in scikit-learn's `feature_names_in_`."""
MADE_UP_NAMES = ("Column_{}", "feature_{:04d}")
"""LightGBM's and InterpretML's, for the columns of an array."""
LIGHTGBM_PROBABILITIES = ("binary", "multiclass", "multiclassova", "cross_entropy")
XGBOOST_PROBABILITIES = ("binary:logistic", "reg:logistic", "multi:softprob", "multi:softmax")
"""The objectives whose outputs are probabilities."""


def classes_of(model: Any) -> list[Any]:
    """None are listed for a regressor, of which CatBoost's has an empty `classes_`, nor for a function."""
    classes = getattr(model, "classes_", None)
    return [] if classes is None else list(classes)


def is_regressor(model: Any) -> bool:
    """False also for a model that does not tell, such as a function."""
    if classes_of(model):
        return False
    inner = next((one.model for one in layers_of(model) if isinstance(one.model, Native)), innermost(model))
    if library_of(inner) in BOOSTERS or getattr(inner, "_estimator_type", None) == "regressor":
        return True
    return any(kind.__name__ == "RegressorMixin" for kind in type(inner).__mro__) or _tagged(inner) == "regressor"


def has_several_targets(model: Any) -> bool:
    """Whether it is a classifier that makes several decisions on each row."""
    classes, inner = classes_of(model), innermost(model)
    if not classes or np.ndim(classes[0]):
        return bool(classes)
    if library_of(inner) == "xgboost":
        return int(xgboost_learner(inner)["learner_model_param"].get("num_target", 1)) > 1
    if library_of(inner) == "catboost":
        return str(inner.get_params().get("loss_function")).startswith(("MultiLogloss", "MultiCrossEntropy"))
    binarizer = getattr(inner, "label_binarizer_", getattr(inner, "_label_binarizer", None))
    return str(getattr(binarizer, "y_type_", "")).startswith("multilabel")


def gives_probabilities(booster: Any) -> bool:
    """Whether the objective of LightGBM or XGBoost does. Their classifiers have `predict_proba` whatever it is."""
    if library_of(booster) == "lightgbm":
        return lightgbm_objective(booster) in LIGHTGBM_PROBABILITIES
    return xgboost_learner(booster)["objective"]["name"] in XGBOOST_PROBABILITIES


def names_of(model: Any) -> list[str]:
    """List the columns that it was fitted on, in their order. None are listed if it does not know them."""
    stated: Any = getattr(model, "feature_names_in_", None)
    if stated is not None:
        return real_names(stated)
    for attribute in NAMES:
        stated = getattr(model, attribute, None)
        # Some libraries keep the names of the columns that they have made, which are more.
        if isinstance(stated, (list, tuple)) or hasattr(stated, "tolist"):
            return real_names(stated, "{}") if getattr(model, "n_features_in_", 0) in (0, len(stated)) else []
    layers = layers_of(model)
    if len(layers) == 1 or isinstance(model, Native):
        return []
    return names_of(model.steps[0][1] if hasattr(model, "steps") else layers[1].model)


def real_names(names: Any, *made_up: str) -> list[str]:
    """Give the names as texts, or none if they are only the positions in one of the forms that libraries make up."""
    texts = [str(name) for name in (() if names is None else names)]
    numbered = ([form.format(at) for at in range(len(texts))] for form in (*MADE_UP_NAMES, *made_up))
    return [] if texts in numbered else texts


def _tagged(model: Any) -> str | None:
    """From scikit-learn 1.6 on, a meta-estimator tells its type only so. A mixin with no base class has no tags."""
    try:
        tagged: str | None = type(model).__sklearn_tags__(model).estimator_type
    except AttributeError:
        return None
    return tagged
