"""What a fitted model tells of the table that it was fitted on."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np

from explain_engine.reading.boosters import lightgbm_categories, lightgbm_header, xgboost_categories
from explain_engine.reading.kinds import has_several_targets, names_of
from explain_engine.reading.models import read_model
from explain_engine.reading.natives import Native
from explain_engine.reading.structures import LEAF, Trees, Unreadable, library_of

from .formats import LoadingError

ONE_TARGET = "A system has one: write a function that picks it, and name that as `module:function`."
CENTRES = ("mean_", "center_", "data_max_", "statistics_")
"""Where scalers and imputers keep a number of each column's size."""


@dataclass(frozen=True)
class Expectations:
    """Of a function or a remote model, it says nothing of use."""

    names: list[str] = field(default_factory=list)
    count: int | None = None
    levels: dict[str, list[Any]] = field(default_factory=dict)
    categorical: set[str] = field(default_factory=set)
    """The columns that it takes only as pandas categories."""
    sizes: dict[str, float] = field(default_factory=dict)
    """By column, about how large its numbers were."""
    is_estimator: bool = False
    unplaced_levels: list[tuple[list[Any], list[str]]] = field(default_factory=list)
    """Where the model does not tell each category's column: in their order, its levels and the columns it may be."""
    estimator: str = ""
    """Its class and library, as in "RandomForestClassifier (sklearn)". Of a pipeline, those of the last step."""


def expectations_of(model: Any) -> Expectations:
    if has_several_targets(model):
        raise LoadingError(f"it makes several decisions on each row. {ONE_TARGET}")
    if isinstance(model, Native) and hasattr(model.native, "get_params") and library_of(model.native) != "catboost":
        model = model.native  # an estimator, whose scores were only renamed
    is_estimator = isinstance(model, Native) or hasattr(model, "fit")
    if not (isinstance(model, Native) or hasattr(model, "get_params")):
        return Expectations(names_of(model), is_estimator=is_estimator, estimator=_estimator(model))
    _check_fitted(model)
    names = names_of(model)
    count = getattr(model, "n_features_in_", None) or None  # CatBoost says 0 once it has been saved and loaded
    expected = Expectations(names, count, is_estimator=is_estimator, estimator=_estimator(model))
    for part, columns in _parts(model, names):
        categories = {columns[at]: levels for at, levels in _boosters_categories(part).items() if at < len(columns)}
        expected.categorical.update(categories)
        if not (categories or expected.unplaced_levels):
            expected.unplaced_levels.extend(_unplaced_levels(getattr(part, "native", part), columns))
        if isinstance(encoded := getattr(part, "categories_", None), list) and len(encoded) == len(columns):
            categories = {columns[at]: np.asarray(levels).tolist() for at, levels in enumerate(encoded)}
        expected.levels.update({**categories, **expected.levels})
        expected.sizes.update({**_sizes(part, columns), **expected.sizes})
    return expected


def _estimator(model: Any) -> str:
    if hasattr(model, "steps"):
        return _estimator(model.steps[-1][1])
    if hasattr(model, "best_estimator_"):
        return _estimator(model.best_estimator_)
    model = model.native if isinstance(model, Native) else model
    return f"{type(model).__name__} ({type(model).__module__.partition('.')[0]})"


def _check_fitted(model: Any) -> None:
    # An estimator of the operator's own may have nothing to fit.
    if type(model).__module__.partition(".")[0] in ("sklearn", "xgboost", "lightgbm"):
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

        try:
            check_is_fitted(model)
        except NotFittedError:
            raise LoadingError("it has not been fitted. Call `fit`, and save it again.") from None


def _parts(part: Any, columns: Sequence[str]) -> Iterator[tuple[Any, Sequence[str]]]:
    """Yield each fitted step with the table's columns that it gets, up to a step that may change their values."""
    columns = names_of(part) or columns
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
        if hasattr(inner, "get_params"):
            yield from _parts(inner, columns)


def _chosen(columns: Sequence[str], chosen: Any) -> list[str]:
    picked = np.atleast_1d(chosen)
    if picked.dtype.kind in "ib" and columns:
        return list(np.array(columns, object)[picked])
    return [name for name in picked.tolist() if isinstance(name, str)]


def _boosters_categories(part: Any) -> dict[int, list[Any]]:
    if isinstance(part, Native):
        return part.levels
    if library_of(part) == "lightgbm":
        return lightgbm_categories(part.booster_)
    if library_of(part) != "xgboost":
        return {}
    categories = xgboost_categories(part.get_booster())
    if categories and not hasattr(part.get_booster(), "get_categories"):
        raise LoadingError("only XGBoost 3.1 and later remember a model's categories. Upgrade it.")
    return categories


def _unplaced_levels(part: Any, columns: Sequence[str]) -> Iterator[tuple[list[Any], list[str]]]:
    """LightGBM takes an ordered category for a number, its level's position, and keeps only that number's range."""
    if library_of(part) != "lightgbm" or not columns:
        return
    ranges = [re.fullmatch(r"\[(.+):(.+)\]", one) for one in lightgbm_header(part)["feature_infos"]]
    for levels in getattr(part, "booster_", part).pandas_categorical or ():
        fitting = (found is None or all(float(end) in range(len(levels)) for end in found.groups()) for found in ranges)
        yield list(levels), list(compress(columns, fitting))


def _sizes(part: Any, columns: Sequence[str]) -> dict[str, float]:
    for name in CENTRES:
        centres = np.asarray(getattr(part, name, ()))
        if centres.shape == (len(columns),) and centres.dtype.kind == "f":
            return {columns[at]: float(centre) for at, centre in enumerate(centres)}
    # These get other columns than the table's.
    if hasattr(part, "steps") or getattr(part, "_preprocessor", None) or hasattr(part, "best_estimator_"):
        return {}
    with suppress(Unreadable, AttributeError):
        if library_of(getattr(part, "native", part)) in ("sklearn", "xgboost", "lightgbm"):
            return _thresholds(read_model(part).structure, columns)
    return {}


def _thresholds(trees: Any, columns: Sequence[str]) -> dict[str, float]:
    if not isinstance(trees, Trees):
        return {}
    tested = {name: trees.threshold[(trees.column == at) & (trees.left != LEAF)] for at, name in enumerate(columns)}
    return {name: float(np.median(own)) for name, own in tested.items() if len(own)}
