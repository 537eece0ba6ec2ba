"""scikit-learn's trees, forests, boostings and linear models."""

from __future__ import annotations

from typing import Any

import numpy as np

from explain_engine.reading.natives import Method
from explain_engine.reading.structures import (
    LEAF,
    Linear,
    Reading,
    Trees,
    Unreadable,
    as_matrix,
    for_output,
    joined,
    set_bits,
    tree,
)

FORESTS = ("RandomForestClassifier", "RandomForestRegressor", "ExtraTreesClassifier", "ExtraTreesRegressor")


def read(model: Any) -> Reading:
    kinds = {kind.__name__ for kind in type(model).__mro__}
    if "BaseHistGradientBoosting" in kinds:
        return _histogram_boosting(model)
    if "BaseGradientBoosting" in kinds:
        trees = [
            _tree(one, for_output(model.learning_rate * one.tree_.value[:, 0, 0], output, len(stage)))
            for stage in model.estimators_
            for output, one in enumerate(stage)
        ]
        return Reading(joined(trees), _single_precision, _margins(model))
    if "BaseDecisionTree" in kinds or kinds.intersection(FORESTS):
        return _forest(model, getattr(model, "estimators_", [model]))
    if hasattr(model, "coef_"):
        return Reading(Linear(as_matrix(np.atleast_2d(_dense(model.coef_))).T), as_matrix, _margins(model))
    raise Unreadable(f"a {type(model).__name__} is neither trees nor linear")


def _forest(model: Any, members: list[Any]) -> Reading:
    if not hasattr(model, "classes_"):
        trees = [_tree(one, one.tree_.value[:, 0, 0] / len(members)) for one in members]
        return Reading(joined(trees), _single_precision, _margins(model))
    outputs = slice(1, 2) if len(model.classes_) == 2 else slice(None)
    shares = (one.tree_.value[:, 0] / one.tree_.value[:, 0].sum(axis=1, keepdims=True) for one in members)
    trees = [_tree(members[at], own[:, outputs] / len(members)) for at, own in enumerate(shares)]
    return Reading(joined(trees), _single_precision, lambda rows: model.predict_proba(rows)[:, outputs])


def _tree(fitted: Any, values: Any) -> Trees:
    nodes = fitted.tree_
    missing_left = getattr(nodes, "missing_go_to_left", np.zeros(nodes.node_count))
    return tree(nodes.feature, nodes.threshold, nodes.children_left, nodes.children_right, missing_left, values)


def _histogram_boosting(model: Any) -> Reading:
    trees = []
    for stage in model._predictors:
        for output, predictor in enumerate(stage):
            nodes = predictor.nodes
            left, right = (np.where(nodes["is_leaf"], LEAF, nodes[side].astype(int)) for side in ("left", "right"))
            tests = np.flatnonzero(nodes["is_categorical"]).tolist()
            levels = {at: set_bits(predictor.raw_left_cat_bitsets[nodes["bitset_idx"][at]]) for at in tests}
            values = for_output(nodes["value"], output, len(stage))
            splits = nodes["feature_idx"], nodes["num_threshold"]
            trees.append(tree(*splits, left, right, nodes["missing_go_to_left"], values, levels=levels))

    def columns(rows: Any) -> Any:
        return as_matrix(model._preprocess_X(rows, reset=False) if hasattr(model, "_preprocess_X") else rows)

    return Reading(joined(trees), columns, _margins(model))


def margins(model: Any) -> Method | None:
    """A classifier's decision function, or what a regressor with a link gives before it."""
    names = ("decision_function",) if hasattr(model, "classes_") else ("_linear_predictor", "_raw_predict")
    method = next((getattr(model, name) for name in names if hasattr(model, name)), None)
    # Plain gradient boosting has no link for a regressor, and its `_raw_predict` does not convert its input.
    if method is None or (hasattr(model, "estimators_") and not hasattr(model, "classes_")):
        return None
    return lambda rows: as_matrix(method(rows))


def _margins(model: Any) -> Method:
    return margins(model) or (lambda rows: as_matrix(model.predict(rows)))


def _single_precision(rows: Any) -> Any:
    return as_matrix(rows, np.float32)


def _dense(slopes: Any) -> Any:
    return slopes.toarray() if hasattr(slopes, "toarray") else slopes
