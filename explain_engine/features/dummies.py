"""Dummy columns, such as rent, own and other, taken as one feature so that no row ever has two of them set."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from explain_engine.errors import ExplainError, check_choice
from explain_engine.features.feature import UNKNOWN_LEVEL, Feature, Floats

NONE_SET = "none of these"
FEWEST_ROWS_TO_DETECT = 30


@dataclass(frozen=True, kw_only=True)
class Dummies(Feature):
    """Its levels are the names of its columns."""

    members: tuple[str, ...]
    dtypes: tuple[Any, ...]

    @classmethod
    def among(cls, name: str, members: Sequence[str], data: pd.DataFrame) -> "Dummies":
        for member in members:
            check_choice(f"column of {name!r}", member, data.columns)
        block = data[list(members)]
        if not block.isin([0, 1]).all(axis=None) or (block.sum(axis=1) > 1).any():
            raise ExplainError(f"The columns of {name!r} must hold 0 or 1, and at most one 1 in a row.")
        levels = (*members, *[NONE_SET] * bool((block.sum(axis=1) == 0).any()))
        return cls(
            name, object, levels, False, high=len(levels) - 1, members=tuple(members), dtypes=tuple(block.dtypes)
        )

    @property
    def sources(self) -> tuple[str, ...]:
        return self.members

    def pick(self, record: Mapping[str, Any]) -> Any:
        chosen = [member for member in self.members if record[member]]
        if len(chosen) > 1:
            raise ExplainError(f"{chosen[0]!r} and {chosen[1]!r} are levels of {self.name!r}, so only one can be set.")
        return chosen[0] if chosen else NONE_SET

    def values_in(self, frame: pd.DataFrame) -> list[Any]:
        return [self.pick(dict(row)) for _, row in frame[list(self.members)].drop_duplicates().iterrows()]

    def read(self, frame: pd.DataFrame) -> Floats:
        block = frame[list(self.members)].to_numpy(float)
        unset = self.code(NONE_SET) if len(self.levels or ()) > len(self.members) else UNKNOWN_LEVEL
        return np.where(block.any(axis=1), block.argmax(axis=1), unset)

    def write(self, codes: Floats) -> dict[str, Any]:
        columns = enumerate(zip(self.members, self.dtypes, strict=True))
        return {member: pd.Series(codes == at).astype(dtype) for at, (member, dtype) in columns}


def detect(data: pd.DataFrame, left_alone: Collection[str]) -> dict[str, list[str]]:
    """Runs of neighbouring columns of which every row has exactly one set, named by what their names share."""
    binary = {
        str(name): column.to_numpy(np.int8)
        for name, column in data.items()
        if name not in left_alone and column.dtype.kind in "biuf" and _is_binary(column)
    }
    names, start = list(data.columns), 0
    groups: dict[str, list[str]] = {}
    while start < len(names) and len(data) >= FEWEST_ROWS_TO_DETECT:
        total, end = np.zeros(len(data), np.int8), start
        while end < len(names) and names[end] in binary and (total + binary[names[end]]).max() == 1:
            total, end = total + binary[names[end]], end + 1
        if end - start > 1 and total.all():
            members = names[start:end]
            words = takewhile(lambda same: len(set(same)) == 1, zip(*(m.split("_") for m in members), strict=False))
            shared = "_".join(same[0] for same in words)
            groups[shared if shared and shared not in [*names, *groups] else "/".join(members)] = members
            start = end
        else:
            start += 1
    return groups


def _is_binary(column: pd.Series) -> bool:
    return bool(column.head(50).isin([0, 1]).all() and column.isin([0, 1]).all() and column.nunique() == 2)
