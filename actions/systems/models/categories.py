"""Finds the columns of the categories whose levels LightGBM keeps without saying whose they are."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from actions.systems.errors import DescriptionError
from actions.systems.models.portable.expectations import Expectations
from actions.systems.spelling import KnownSpellings, fold_name
from actions.systems.tables.columns import as_text, written


def with_placed_levels(expected: Expectations, cells: Mapping[str, pd.Series]) -> Expectations:
    """Each list of levels goes to the next of its possible columns that holds those levels in the table."""
    spell, place = KnownSpellings(cells, fold_name), -1
    placed: dict[str, list[Any]] = {}
    for levels, possible in expected.unplaced_levels:
        later = [name for name in expected.names[place + 1 :] if name in possible]
        name = next((one for one in later if (column := spell(one)) and _holds(cells[column], levels)), None)
        if name is None:
            raise DescriptionError(
                f"data: the model was fitted on a category with the levels {', '.join(map(written, levels[:30]))}, "
                f"and none of these columns has them: {', '.join(later)}."
            )
        place, placed[name] = expected.names.index(name), levels
    return replace(expected, levels=expected.levels | placed, categorical=expected.categorical | placed.keys())


def _holds(cells: pd.Series, levels: list[Any]) -> bool:
    """One word shows it, since LightGBM takes words only as a category. A number could be any column's."""
    spell = KnownSpellings(map(written, levels))
    texts = [text for text in as_text(cells).dropna().unique() if text.strip()]
    known = [spell(text) is not None or spell(text.removesuffix(".0")) is not None for text in texts]
    return any(known) if any(isinstance(level, str) for level in levels) else all(known)
