"""Reads a system's table of cases."""

from pathlib import Path

import pandas as pd

from actions.systems.description import Description
from actions.systems.errors import DescriptionError


def read_table(file: Path, description: Description) -> pd.DataFrame:
    """Indexed by case id. Only an empty cell is missing, since "None" and "NA" can be levels."""
    named = [name for name in (description.id, description.target, *description.ignore) if name]
    try:
        table = pd.read_csv(file, dtype={description.id: str}, keep_default_na=False, na_values=[""])
    except ValueError as error:
        raise DescriptionError(f"data: {file.name} cannot be read as CSV in UTF-8: {error}") from error
    if lacking := [name for name in named if name not in table.columns]:
        raise DescriptionError(
            f"data: {file.name} has no column {lacking[0]!r}. Its first line must name the columns, with commas "
            f"between them, but it reads as {list(table.columns[:4])}."
        )
    table = table.dropna(how="all")
    ids = table[description.id] if description.id else pd.Series(range(1, len(table) + 1)).astype(str)
    if ids.hasnans or ids.duplicated().any():
        raise DescriptionError(f"id: every row needs a {description.id!r} of its own, but some are empty or repeated.")
    return table.set_axis(ids.tolist())
