"""Columns of 0 and 1 that together are one feature."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from actions.systems.description import FeatureDescription
from actions.systems.errors import TableError
from actions.systems.tables.columns import TEXT, cell_error
from explain_engine.features.dummies import detect

OVERLAPS_EXPECTED = 5
"""Columns that would be set together this often by chance, and never are, belong together."""


def as_one_feature(name: str, group: FeatureDescription, columns: Mapping[str, pd.Series]) -> pd.Series:
    """Turn a group's dummy columns into one column of levels."""
    block = pd.DataFrame({level: columns[dummy] for level, dummy in group.dummies.items()})
    for dummy in group.dummies.values():
        if (wrong := ~columns[dummy].isin([0, 1])).any():
            raise cell_error(columns[dummy].rename(dummy), wrong, f"is not 0 or 1, as a dummy of {name!r} must be.")
    marks = block.to_numpy(bool)
    counts = pd.Series(marks.sum(axis=1), block.index)
    if counts.max() > 1:
        raise TableError(f"row {counts.idxmax()}: several dummies of {name!r} are set, so they are not one feature.")
    if counts.min() == 0 and group.baseline is None:
        raise TableError(f"row {counts.idxmin()}: no dummy of {name!r} is set. Name that level as its `baseline`.")
    levels = pd.array([*group.dummies, group.baseline], dtype=TEXT)
    return pd.Series(levels.take(np.where(counts, marks.argmax(axis=1), len(group.dummies))), block.index)


def complete_groups(columns: Mapping[str, pd.Series], left_alone: Collection[str]) -> dict[str, FeatureDescription]:
    """Find neighbouring columns of which every row has exactly one set."""
    found = detect(pd.DataFrame(dict(columns), copy=False), left_alone)
    return {name: FeatureDescription(dummies=_by_level(name, members)) for name, members in found.items()}


def groups_with_baseline(columns: Mapping[str, pd.Series]) -> dict[str, FeatureDescription]:
    """Find columns with a common prefix of which no row has two set, as `drop_first` leaves them."""
    binary = [name for name, column in columns.items() if column.dtype.kind in "bi" and column.isin([0, 1]).all()]
    prefixes = {name[:at] for name in binary for at, letter in enumerate(name) if letter == "_" and at}
    groups: dict[str, FeatureDescription] = {}
    for prefix in sorted(prefixes - set(columns), key=lambda prefix: (-len(prefix), prefix)):
        members = [name for name in binary if name.startswith(f"{prefix}_")]
        block = pd.DataFrame({name: columns[name] for name in members}).astype(int)
        shares = block.mean().to_numpy()
        by_chance = len(block) * (shares.sum() ** 2 - (shares**2).sum()) / 2
        if by_chance >= OVERLAPS_EXPECTED and block.sum(axis=1).max() == 1:
            # A shorter prefix wins only if it brings more columns together.
            inner = {name: one for name, one in groups.items() if name.startswith(f"{prefix}_")}
            if not any(len(one.dummies) == len(members) for one in inner.values()):
                levels = _by_level(prefix, members)
                baseline = None if block.any(axis=1).all() else "none of these" if "other" in levels else "other"
                groups = {name: one for name, one in groups.items() if name not in inner}
                groups[prefix] = FeatureDescription(dummies=levels, baseline=baseline)
    return groups


def _by_level(name: str, members: list[str]) -> dict[str, str]:
    return {member.removeprefix(f"{name}_"): member for member in members}
