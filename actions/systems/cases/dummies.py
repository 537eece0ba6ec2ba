"""Columns of 0 and 1 that together are one feature."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from actions.systems.describing.description import FeatureDescription
from actions.systems.errors import TableError
from actions.systems.tables.columns import TEXT, cell_error
from explain_engine import detect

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
    named = {_common_start(members, columns) if "/" in name else name: members for name, members in found.items()}
    named = named if len(named) == len(found) else found
    return {name: FeatureDescription(dummies=_by_level(name, members)) for name, members in named.items()}


def groups_with_baseline(columns: Mapping[str, pd.Series]) -> dict[str, FeatureDescription]:
    """Find columns with a common prefix of which no row has two set, as `drop_first` leaves them."""
    binary = [name for name, column in columns.items() if column.dtype.kind in "bi" and column.isin([0, 1]).all()]
    prefixes = {prefix for name in binary for prefix in _prefixes(name)}
    groups: dict[str, FeatureDescription] = {}
    for prefix in sorted(prefixes - set(columns), key=lambda prefix: (-len(prefix), prefix)):
        members = [name for name in binary if prefix in _prefixes(name)]
        block = pd.DataFrame({name: columns[name] for name in members}).astype(int)
        shares = block.mean().to_numpy()
        by_chance = len(block) * (shares.sum() ** 2 - (shares**2).sum()) / 2
        if by_chance >= OVERLAPS_EXPECTED and block.sum(axis=1).max() == 1:
            # A shorter prefix wins only if it brings more columns together.
            inner = {name: one for name, one in groups.items() if prefix in _prefixes(name)}
            if not any(len(one.dummies) == len(members) for one in inner.values()):
                levels = _by_level(prefix, members)
                baseline = None if block.any(axis=1).all() else "none of these" if "other" in levels else "other"
                groups = {name: one for name, one in groups.items() if name not in inner}
                groups[prefix] = FeatureDescription(dummies=levels, baseline=baseline)
    return groups


def _by_level(name: str, members: list[str]) -> dict[str, str]:
    return {member[len(name) :].lstrip("_ =") if name in _prefixes(member) else member: member for member in members}


def _prefixes(name: str) -> list[str]:
    """List the starts of a name that end a word, as "loan" does in "loan_car" and in "loanCar"."""
    return [name[: found.start()] for found in re.finditer(r"(?<=.)[_ =](?=.)|(?<=[a-z])(?=[A-Z])", name)]


def _common_start(members: list[str], taken: Collection[str]) -> str:
    shared = [
        one for one in _prefixes(members[0]) if one not in taken and all(one in _prefixes(own) for own in members)
    ]
    return shared[-1] if shared else "/".join(members)
