"""scikit-learn's models that are made of others: votes, and calibrated classifiers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from explain_engine.reading.structures import LEAF, Linear, Reading, Trees, Unreadable, joined

Read = Callable[[Any], Reading]
ENSEMBLES = ("VotingClassifier", "VotingRegressor", "CalibratedClassifierCV", "_CalibratedClassifier")


def parts_of(model: Any) -> list[tuple[float, Any]]:
    """The models whose scores it gives the weighted mean of, with their weights. Empty for any other model."""
    kind = type(model).__name__
    if kind == "CalibratedClassifierCV":
        return [(1 / len(model.calibrated_classifiers_), one) for one in model.calibrated_classifiers_]
    if kind not in ENSEMBLES[:2] or getattr(model, "voting", "soft") != "soft":
        return []
    stated = [1] * len(model.estimators) if model.weights is None else model.weights
    weights = np.array([weight for weight, (_, one) in zip(stated, model.estimators) if one != "drop"], float)
    return list(zip((weights / weights.sum()).tolist(), model.estimators_))


def read_ensemble(model: Any, read: Read) -> Reading:
    """`read` reads a model that lies inside."""
    if hasattr(model, "calibrators"):
        return _calibrated(model, read(model.estimator))
    parts = parts_of(model)
    if not parts:
        raise Unreadable("it counts votes, and adds no scores up")
    readings = [read(one) for _, one in parts]
    if len(parts) == 1:
        return readings[0]
    if any(_has_a_link(one) for _, one in parts):
        raise Unreadable("it takes the mean of probabilities, each of which has log-odds of its own")
    return _mean([share for share, _ in parts], readings)


def _has_a_link(model: Any) -> bool:
    last = model.steps[-1][1] if hasattr(model, "steps") else model
    is_a_forest = hasattr(np.ravel(getattr(last, "estimators_", [last]))[0], "tree_") and not hasattr(
        last, "decision_function"
    )
    return hasattr(model, "predict_proba") and not is_a_forest


def _calibrated(model: Any, inner: Reading) -> Reading:
    """A sigmoid's log-odds are a straight line in the margin. Any other curve keeps the margin's order."""
    (curve, *others), estimator = model.calibrators, model.estimator
    if others:
        raise Unreadable("it calibrates each of several classes by itself")
    if not hasattr(curve, "a_"):
        return inner
    if _has_a_link(estimator) and not hasattr(estimator, "decision_function"):
        return inner  # the sigmoid is of its probability
    return _scaled(inner, -curve.a_)._replace(margins=lambda rows: -curve.a_ * inner.margins(rows) - curve.b_)


def _scaled(reading: Reading, factor: float) -> Reading:
    own = reading.structure
    scaled = own._replace(values=factor * own.values) if isinstance(own, Trees) else Linear(factor * own.slopes)
    return reading._replace(structure=scaled)


def _mean(shares: Sequence[float], readings: Sequence[Reading]) -> Reading:
    """Their inner columns are laid side by side, each model's cut to those that it uses."""
    structures: list[Any] = [_scaled(one, share).structure for share, one in zip(shares, readings)]
    if len({type(one) for one in structures}) > 1:
        raise Unreadable("it mixes trees with linear terms")
    is_linear = isinstance(structures[0], Linear)
    widths = [
        len(one.slopes) if is_linear else int(one.column[one.left != LEAF].max(initial=0)) + 1 for one in structures
    ]
    starts = np.cumsum([0, *widths])
    return Reading(
        Linear(np.vstack([one.slopes for one in structures]))
        if is_linear
        else joined([one._replace(column=one.column + start) for one, start in zip(structures, starts)]),
        lambda rows: np.hstack([one.columns(rows)[:, :width] for one, width in zip(readings, widths)]),
        lambda rows: sum(share * one.margins(rows) for share, one in zip(shares, readings)),
        is_columnwise=all(one.is_columnwise for one in readings),
    )
