"""What is read from a model, in plain arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

LEAF = -1
LIBRARIES = ("lightgbm", "xgboost", "catboost", "interpret", "optbinning", "onnxruntime", "statsmodels", "sklearn")


class Unreadable(Exception):
    """The message says why, and follows "because"."""


class Trees(NamedTuple):
    """The nodes of all trees, whose leaves' values add up to the model's margin, less a constant."""

    column: Any
    threshold: Any
    """A row goes left if its value is at most this."""
    left: Any
    right: Any
    missing_left: Any
    zero_is_missing: Any
    values: Any
    """By node and output."""
    roots: Any
    levels: dict[int, list[int]]
    """For a node that tests a category: the codes that go left."""


class Linear(NamedTuple):
    slopes: Any
    """By column and output."""


class Reading(NamedTuple):
    structure: Trees | Linear
    columns: Callable[[Any], Any]
    """From the model's input to the matrix that the structure is about."""
    margins: Callable[[Any], Any]
    """From the model's input to its own raw outputs, by row and output."""
    signs: Sequence[int] = (-1, 1)
    """If there is one output: for each class, whether a higher one speaks for it."""
    is_columnwise: bool = True
    """Whether each of those columns is known to come from one feature. If not, that has to be tried."""
    margins_decide: bool = True
    """Whether a decision depends on nothing but the margins."""


def tree(column: Any, threshold: Any, left: Any, right: Any, missing_left: Any, values: Any, **more: Any) -> Trees:
    """One tree, whose root is its first node."""
    return Trees(
        np.asarray(column, np.intp),
        np.asarray(threshold, float),
        np.asarray(left, np.intp),
        np.asarray(right, np.intp),
        np.asarray(missing_left, bool),
        np.asarray(more.get("zero_is_missing", np.zeros(len(left))), bool),
        np.asarray(values, float).reshape(len(left), -1),
        np.zeros(1, np.intp),
        more.get("levels", {}),
    )


def symmetric_tree(columns: Sequence[int], leaves: Any) -> Trees:
    """It asks at each depth whether a column is 1. A leaf's number is its answers, the first the highest digit."""
    nodes = np.arange(2 * len(leaves) - 1)
    is_inner, column = nodes < len(leaves) - 1, np.append(columns, 0)[np.log2(nodes + 1).astype(int)]
    left, right = (np.where(is_inner, 2 * nodes + side, LEAF) for side in (1, 2))
    return tree(column, np.full(len(nodes), 0.5), left, right, ~is_inner, np.vstack([0 * leaves[1:], leaves]))


def joined(trees: Sequence[Trees]) -> Trees:
    if not trees:
        raise Unreadable("it has no trees")
    sizes = [len(one.left) for one in trees]
    starts = np.cumsum([0, *sizes[:-1]])
    roots = np.concatenate([one.roots + start for one, start in zip(trees, starts)])
    whole = Trees(*(np.concatenate(parts) for parts in list(zip(*trees))[:7]), roots, {})  # type: ignore[call-arg, arg-type]
    for children in (whole.left, whole.right):
        children += np.where(children == LEAF, 0, np.repeat(starts, sizes))
    for at, one in enumerate(trees):
        whole.levels.update({int(starts[at]) + node: codes for node, codes in one.levels.items()})
    return whole


def for_output(values: Any, output: int, outputs: int) -> Any:
    """The values of a tree that adds to one output only."""
    return np.outer(values, np.arange(outputs) == output)


def as_matrix(rows: Any, dtype: Any = float) -> Any:
    """Dense and in double precision, after rounding to the precision in which the model computes."""
    if hasattr(rows, "toarray"):
        rows = rows.toarray()
    elif hasattr(rows, "iloc"):
        rows = rows.to_numpy(float, na_value=np.nan)
    return np.asarray(rows, dtype).astype(float, copy=False).reshape(len(rows), -1)


def set_bits(words: Any) -> list[int]:
    return np.flatnonzero(np.unpackbits(np.asarray(words, "<u4").view(np.uint8), bitorder="little")).tolist()


def library_of(model: Any) -> str:
    """The first package among those of its class and that class's parents that is not the operator's own."""
    packages = [package_of(kind) for kind in type(model).__mro__]
    return next((one for one in LIBRARIES if one in packages), packages[0])


def package_of(kind: type) -> str:
    return kind.__module__.partition(".")[0]
