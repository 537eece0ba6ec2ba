"""What a fitted model tells of the table that it was fitted on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from actions.systems.errors import DescriptionError


@dataclass(frozen=True)
class Expectations:
    """All empty for a function or a remote model."""

    names: list[str] = field(default_factory=list)
    count: int | None = None
    levels: dict[str, list[Any]] = field(default_factory=dict)
    categorical: set[str] = field(default_factory=set)
    """The columns that it takes only as pandas categories."""


def expectations_of(model: Any) -> Expectations:
    if not isinstance(model, BaseEstimator):
        return Expectations(_names(model))
    try:
        # An estimator of the operator's own may have nothing to fit.
        if _library(model) in ("sklearn", "xgboost", "lightgbm"):
            check_is_fitted(model)
    except NotFittedError:
        raise DescriptionError("model: it has not been fitted. Call `fit`, and save it again.") from None
    names = _names(model)
    expected = Expectations(names, getattr(model, "n_features_in_", None))
    for part, columns in _parts(model, names):
        categories = _boosters_categories(part, columns)
        expected.categorical.update(categories)
        if isinstance(encoded := getattr(part, "categories_", None), list) and len(encoded) == len(columns):
            categories = {name: np.asarray(levels).tolist() for name, levels in zip(columns, encoded, strict=True)}
        expected.levels.update(categories | expected.levels)
    return expected


def _library(part: Any) -> str:
    return type(part).__module__.partition(".")[0]


def _names(model: Any) -> list[str]:
    names = [str(name) for name in getattr(model, "feature_names_in_", ())]
    # LightGBM makes up names for an array's columns.
    return [] if names == [f"Column_{at}" for at in range(len(names))] else names


def _parts(part: Any, columns: Sequence[str]) -> Iterator[tuple[Any, Sequence[str]]]:
    """Yield each fitted step with the table's columns that it gets, up to a step that may change their values."""
    columns = _names(part) or columns
    yield part, columns
    for _, step in getattr(part, "steps", ()):
        yield from _parts(step, columns)
        if not type(step).__name__.endswith("Imputer"):
            break
    for _, step, chosen in getattr(part, "transformers_", ()):
        yield from _parts(step, _chosen(columns, chosen))
    calibrated = [one.estimator for one in getattr(part, "calibrated_classifiers_", ())]
    members = getattr(part, "named_estimators_", {}).values()
    wrapped = [getattr(part, name, None) for name in ("best_estimator_", "estimator_", "regressor_", "_preprocessor")]
    for inner in (*calibrated[:1], *members, *wrapped):
        if isinstance(inner, BaseEstimator):
            yield from _parts(inner, columns)


def _chosen(columns: Sequence[str], chosen: Any) -> list[str]:
    picked = np.atleast_1d(chosen)
    if picked.dtype.kind in "ib" and columns:
        return list(np.array(columns, object)[picked])
    return [name for name in picked.tolist() if isinstance(name, str)]


def _boosters_categories(part: Any, columns: Sequence[str]) -> dict[str, list[Any]]:
    library = _library(part)
    if library == "lightgbm" and columns and (levels := part.booster_.pandas_categorical):
        positions = part.booster_.params.get("categorical_column", ())
        return {columns[at]: list(own) for at, own in zip(positions, levels, strict=False)}
    if library == "xgboost" and columns and "c" in (kinds := part.get_booster().feature_types or ()):
        if not hasattr(part.get_booster(), "get_categories"):
            raise DescriptionError("model: only XGBoost 3.1 and later remember a model's categories. Upgrade it.")
        kept = dict(part.get_booster().get_categories(export_to_arrow=True).to_arrow() or ())
        return {
            name: _undamaged_categories(kept.get(name))
            for name, kind in zip(columns, kinds, strict=True)
            if kind == "c"
        }
    return {}


def _undamaged_categories(categories: Any) -> list[Any]:
    """List a booster's categories, or none if they may be damaged.

    XGBoost 3.2 counts characters where it stores bytes, and so cuts up names that go beyond ASCII.
    """
    if categories is None:
        return []
    is_cut = categories.type == "string" and not all(name.isascii() for name in categories.cast("binary").to_pylist())
    return [] if is_cut else list(categories.to_pylist())
