"""The trees of LightGBM, XGBoost and CatBoost."""

from __future__ import annotations

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.reading.natives import Method
from explain_engine.reading.structures import (
    LEAF,
    Reading,
    Trees,
    Unreadable,
    as_matrix,
    for_output,
    joined,
    set_bits,
    symmetric_tree,
    tree,
)

MISSING_AS_ZERO, ZERO_AS_MISSING = 0, 1
XGBOOST_CLASSIFIERS = ("binary:logistic", "binary:hinge", "multi:softprob", "multi:softmax")


def read_lightgbm(model: Any) -> Reading:
    booster = getattr(model, "booster_", model)
    _, *blocks = booster.model_to_string().partition("end of trees")[0].split("\nTree=")
    stored, outputs = [fields_of(block) for block in blocks], booster.num_model_per_iteration()
    if any(fields.get("is_linear") == ["1"] for fields in stored):
        raise Unreadable("its leaves hold linear models")
    trees = joined([_lightgbm_tree(fields, at % outputs, outputs) for at, fields in enumerate(stored)])
    return Reading(
        trees._replace(values=trees.values / _averaged_over(booster)),
        lambda rows: _coded(rows, booster.pandas_categorical or []),
        lightgbm_margins(booster),
    )


def lightgbm_margins(model: Any) -> Method:
    booster = getattr(model, "booster_", model)
    rounds = _averaged_over(booster)
    return lambda rows: as_matrix(booster.predict(rows, raw_score=True)) / rounds


def _averaged_over(booster: Any) -> int:
    """LightGBM's random forest gives the mean of its trees, though its raw score is their sum."""
    if "average_output" not in lightgbm_header(booster):
        return 1
    return int(booster.best_iteration if booster.best_iteration > 0 else booster.current_iteration())


def lightgbm_header(model: Any) -> dict[str, list[str]]:
    return fields_of(getattr(model, "booster_", model).model_to_string(num_iteration=1).partition("\nTree=")[0])


def lightgbm_objective(model: Any) -> str:
    return lightgbm_header(model).get("objective", ["custom"])[0]


def lightgbm_categories(booster: Any) -> dict[int, list[Any]]:
    """By the position of each categorical column, its levels. Empty unless the model tells each one's position."""
    stated = (booster.params.get(name) for name in ("categorical_column", "categorical_feature"))
    positions = next((one for one in stated if isinstance(one, list)), [])
    levels = booster.pandas_categorical or []
    return {at: list(levels[place]) for place, at in enumerate(positions)} if len(levels) == len(positions) else {}


def fields_of(block: str) -> dict[str, list[str]]:
    """Read the lines "name=values" of LightGBM's text format."""
    return {name: values.split() for name, _, values in (line.partition("=") for line in block.splitlines())}


def _lightgbm_tree(fields: dict[str, list[str]], output: int, outputs: int) -> Trees:
    leaves, threshold = np.array(fields["leaf_value"], float), np.array(fields["threshold"], float)
    kind = np.array(fields["decision_type"], int)
    is_category, missing = (kind & 1) > 0, (kind >> 2) & 3
    missing_left = np.where(missing == MISSING_AS_ZERO, threshold >= 0, (kind & 2) > 0) & ~is_category
    ends, words = (np.array(fields.get(name, []), np.int64) for name in ("cat_boundaries", "cat_threshold"))
    sets = {int(at): int(threshold[at]) for at in np.flatnonzero(is_category)}

    def with_leaves(inner: Any, filler: Any = 0) -> Any:
        return np.append(inner, np.full(len(leaves), filler))

    def children(name: str) -> Any:
        """A leaf is written as the complement of its number."""
        given = np.array(fields[name], int)
        return with_leaves(np.where(given < 0, len(kind) + ~given, given), LEAF)

    return tree(
        with_leaves(np.array(fields["split_feature"], int)),
        with_leaves(threshold),
        children("left_child"),
        children("right_child"),
        with_leaves(missing_left),
        for_output(np.append(np.zeros(len(kind)), leaves), output, outputs),
        zero_is_missing=with_leaves((missing == ZERO_AS_MISSING) & ~is_category),
        levels={at: set_bits(words[ends[own] : ends[own + 1]]) for at, own in sets.items()},
    )


def read_xgboost(model: Any) -> Reading:
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    stored = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    if stored["name"] not in ("gbtree", "dart"):
        raise Unreadable(f"XGBoost's {stored['name']} has no trees")
    trees, outputs = (stored.get("gbtree", stored)["model"][name] for name in ("trees", "tree_info"))
    weights = stored.get("weight_drop") or [1] * len(trees)
    if booster is not model and booster.attr("best_iteration"):  # only the estimator stops there by itself
        trees = trees[: len(trees) // booster.num_boosted_rounds() * (booster.best_iteration + 1)]
    levels, missing = list(xgboost_categories(booster).values()), getattr(model, "missing", np.nan)

    def columns(rows: Any) -> Any:
        values = _coded(rows, levels, np.float32)
        if hasattr(rows, "toarray"):  # what a sparse matrix leaves out is missing
            values[values == 0] = np.nan
        return np.where(values == missing, np.nan, values)

    read = [_xgboost_tree(one, weights[at], outputs[at], max(outputs) + 1) for at, one in enumerate(trees)]
    return Reading(joined(read), columns, xgboost_margins(model))


def xgboost_margins(model: Any) -> Method:
    if hasattr(model, "get_booster"):
        return lambda rows: as_matrix(model.predict(rows, output_margin=True))
    return lambda rows: as_matrix(model.predict(as_dmatrix(model, rows), output_margin=True))


def xgboost_learner(model: Any) -> dict[str, Any]:
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    learner: dict[str, Any] = json.loads(booster.save_config())["learner"]
    return learner


def as_dmatrix(booster: Any, rows: Any) -> Any:
    import xgboost

    is_nameless = hasattr(rows, "iloc") and not booster.feature_names
    return xgboost.DMatrix(rows.to_numpy() if is_nameless else rows, enable_categorical=True)


def xgboost_categories(booster: Any) -> dict[int, list[Any]]:
    """By the position of each categorical column, its levels. They are empty where the model does not tell."""
    positions = [at for at, kind in enumerate(booster.feature_types or ()) if kind == "c"]
    if not (positions and hasattr(booster, "get_categories")):
        return {at: [] for at in positions}
    kept = [levels for _, levels in booster.get_categories(export_to_arrow=True).to_arrow() or ()]
    return {at: _undamaged(kept[at]) if kept else [] for at in positions}


def _undamaged(levels: Any) -> list[Any]:
    """XGBoost 3.2 counts characters where it stores bytes, and so cuts up names that go beyond ASCII."""
    if levels is None:
        return []
    is_cut = levels.type == "string" and not all(name.isascii() for name in levels.cast("binary").to_pylist())
    return [] if is_cut else list(levels.to_pylist())


def _xgboost_tree(stored: dict[str, Any], weight: float, output: int, outputs: int) -> Trees:
    numbers = np.array(stored["split_conditions"], np.float32).astype(float)
    left, right, missing_left = (np.array(stored[name]) for name in ("left_children", "right_children", "default_left"))
    levels = {}
    for at, node in enumerate(stored.get("categories_nodes", ())):
        start = stored["categories_segments"][at]
        levels[node] = stored["categories"][start : start + stored["categories_sizes"][at]]
        # XGBoost lists those that go right.
        left[node], right[node], missing_left[node] = right[node], left[node], not missing_left[node]
    below = np.nextafter(numbers, -np.inf)
    values = for_output(np.where(left == LEAF, weight * numbers, 0), output, outputs)
    return tree(stored["split_indices"], below, left, right, missing_left, values, levels=levels)


def read_catboost(model: Any) -> Reading:
    """A tree asks one question at each depth, and its leaf's number is the answers. So the model itself tells those."""
    counts, settings = model.get_tree_leaf_counts().astype(int), model.get_all_params()
    if settings.get("grow_policy", "SymmetricTree") != "SymmetricTree":
        return _uneven_catboost(model)
    depths = np.log2(counts).astype(int)
    first = np.cumsum(depths) - depths
    values = model.get_scale_and_bias()[0] * model.get_leaf_values().reshape(counts.sum(), -1)
    trees = [
        symmetric_tree(range(first[at], first[at] + depths[at])[::-1], own)
        for at, own in enumerate(np.split(values, counts.cumsum()[:-1]))
    ]
    owners = np.repeat(np.arange(len(depths)), depths)
    bits = (np.arange(len(owners)) - first[owners]).astype(np.uint16)

    def columns(rows: Any) -> Any:
        return (model.calc_leaf_indexes(rows).astype(np.uint16)[:, owners] >> bits & 1).astype(np.uint8)

    may_combine = bool(model.get_cat_feature_indices()) and settings.get("max_ctr_complexity") != 1
    return Reading(joined(trees), columns, catboost_margins(model), is_columnwise=not may_combine)


def catboost_margins(model: Any) -> Method:
    if type(model).__name__ == "CatBoostRanker":  # it gives nothing else, and takes no such argument
        return lambda rows: as_matrix(model.predict(rows))
    return lambda rows: as_matrix(model.predict(rows, "RawFormulaVal"))


def _uneven_catboost(model: Any) -> Reading:
    """Only a saved file has these trees' shapes, and it has a level's tests only as hashes."""
    if model.get_cat_feature_indices():
        raise Unreadable("its trees are not CatBoost's usual symmetric ones, and it has categories")
    with TemporaryDirectory() as folder:
        model.save_model(f"{folder}/model.json", format="json")
        stored = json.loads(Path(folder, "model.json").read_text())
    features, scale = stored["features_info"]["float_features"], model.get_scale_and_bias()[0]
    is_missing_low = [one["nan_value_treatment"] != "AsTrue" for one in features]
    trees = []
    for root in stored["trees"]:
        nodes = [root]
        rows: list[tuple[Any, ...]] = []
        for node in nodes:
            if split := node.get("split"):
                at = split["float_feature_index"]
                rows.append((at, np.float32(split["border"]), len(nodes), len(nodes) + 1, is_missing_low[at]))
                nodes += [node["left"], node["right"]]
            else:
                rows.append((0, 0, LEAF, LEAF, False))
        values = np.broadcast_arrays(*(np.atleast_1d(node.get("value", 0)) for node in nodes))
        trees.append(tree(*zip(*rows), scale * np.array(values)))  # type: ignore[call-arg]
    return Reading(joined(trees), lambda rows: as_matrix(rows, np.float32), catboost_margins(model))


def _coded(rows: Any, levels: list[list[Any]], dtype: Any = float) -> Any:
    """A matrix in which each categorical column has the codes of its levels, which are given in the columns' order."""
    if not hasattr(rows, "iloc"):
        return as_matrix(rows, dtype)
    coded, remaining = rows.copy(deep=False), iter(levels)
    for name in rows.columns[[isinstance(one, pd.CategoricalDtype) for one in rows.dtypes]]:
        codes = pd.Index(next(remaining, None) or rows[name].cat.categories).get_indexer(rows[name])
        coded[name] = np.where(codes < 0, np.nan, codes)
    return as_matrix(coded, dtype)
