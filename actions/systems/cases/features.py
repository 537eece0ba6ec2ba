"""From a table to a system's cases: which columns are features, and which of them the model takes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from actions.systems.cases import dummies
from actions.systems.describing.description import Description, FeatureDescription
from actions.systems.errors import DescriptionError, refuse, suggestion, unknown
from actions.systems.models.categories import with_placed_levels
from actions.systems.models.inputs import Input, Inputs
from actions.systems.models.portable.expectations import Expectations
from actions.systems.spelling import KnownSpellings, fold_name
from actions.systems.tables.columns import Column, as_text, read_column, read_feature
from actions.systems.tables.whole import Table, read_ids
from explain_engine import BadExpression, Expression

MOST_FEATURES = 500
UNDESCRIBED = FeatureDescription()


@dataclass(frozen=True)
class Cases:
    description: Description
    """With the dummy groups that were found, and without features that the model does not take."""
    features: pd.DataFrame
    """By row number."""
    ids: pd.Index
    inputs: list[Input]
    notes: list[str]
    audited: pd.DataFrame
    """The columns under `[audit]` that are no features."""
    percentages: list[str]
    """The features whose "18%" is taken as 18."""


def named_columns(description: Description, expected: Expectations) -> list[str]:
    """List every name that a column might have. Where two spellings differ, the description's comes first."""
    named = [name for _, name in _columns_named(description)]
    spell = KnownSpellings(named, fold_name)
    recording = filter(None, (description.decision, description.reasons))
    return [*named, *description.derived, *(name for name in expected.names if spell(name) is None), *recording]


def read_cases(table: Table, description: Description, expected: Expectations) -> Cases:
    """Read the features, the ids and the model's inputs. The features' cells are taken out of `table`."""
    taken = _model_columns(table, description, expected)
    expected = with_placed_levels(expected, table.cells)
    formulas = [*description.derived.values(), *(one.when for one in description.policies)]
    sources = [name for text in formulas for name in Expression(text).names]
    groups = {name: one for name, one in description.features.items() if one.dummies}
    members = [dummy for one in groups.values() for dummy in one.dummies.values()]
    needed = [
        name for name in dict.fromkeys([*taken, *sources, *members]) if name not in (*description.derived, *groups)
    ]
    aside = (description.id, description.target, *description.ignore, *description.derived, *needed)
    aside += tuple(description.audit.groups)
    aside += description.decision_columns(table.cells)
    notes = _listed("The model does not take these columns, so they are left out", set(table.cells) - set(aside))
    stored = {name: table.cells[name].dtype for name in needed}
    columns = {name: _read(table, name, description, expected, taken.get(name, "")) for name in needed}
    values = {name: column.values for name, column in columns.items()}
    notes += [note for column in columns.values() for note in column.notes]
    notes += _listed("These have empty cells, read as no value", {name for name in values if values[name].hasnans})

    found = dummies.complete_groups(values, {*description.features, *members, *sources})
    notes += [f"{', '.join(one.dummies.values())} are taken as one feature, {name}." for name, one in found.items()]
    features = _features(values, groups | found)
    for name, column in columns.items():
        if column.date or column.unit:
            own = description.features.get(name, UNDESCRIBED)
            found[name] = own.model_copy(update={"date": column.date, "unit": own.unit or column.unit})
    kept = {name: one for name, one in (description.features | found).items() if name in features}
    description = description.model_copy(update={"features": kept})
    inputs = [
        _input(column, name, columns[column], stored[column], expected)
        if column in columns
        else Input(name=name, column=column, dtype="float64")
        for column, name in taken.items()
    ]
    _check_derived(table, description, Inputs(inputs, description), features)
    ids = read_ids(table.cells[description.id]) if description.id else pd.RangeIndex(1, len(features) + 1).astype(str)
    apart = [name for name in description.audit.groups if name not in features]
    audited = {
        name: values[name] if name in values else _read(table, name, description, expected, "").values for name in apart
    }
    percentages = [name for name, column in columns.items() if column.unit and name in features]
    return Cases(description, features, ids, inputs, notes, pd.DataFrame(audited, features.index), percentages)


def _columns_named(description: Description) -> list[tuple[str, str]]:
    """List each column that the description counts on, with the key that names it."""
    single = {"id": description.id, "target": description.target, "text": description.text}
    single |= _recording_columns(description)
    named = [(key, name) for key, name in single.items() if name] + [("ignore", name) for name in description.ignore]
    named += [("audit.groups", name) for name in description.audit.groups]
    named += [("audit.notes", name) for name in description.audit.notes if name not in description.features]
    for name, feature in description.features.items():
        named += [(f"features.{name}.dummies", dummy) for dummy in feature.dummies.values()] or [("features", name)]
    formulas = {f"derived.{name}": text for name, text in description.derived.items()}
    formulas |= {"unseen": description.unseen} if isinstance(description.unseen, str) else {}
    formulas |= {f"policies.{at}.when": one.when for at, one in enumerate(description.policies)}
    return named + [(key, name) for key, text in formulas.items() for name in Expression(text).names]


def _recording_columns(description: Description) -> dict[str, str]:
    """Those of decisions and reasons, if the description names them itself. By default a table may lack them."""
    return {key: getattr(description, key) for key in description.model_fields_set & {"decision", "reasons"}}


def _model_columns(table: Table, description: Description, expected: Expectations) -> dict[str, str]:
    """Find the columns that the model takes, in its order, each with the model's name for it."""
    have, derived = list(table.cells), list(description.derived)
    groups = [name for name, feature in description.features.items() if feature.dummies]
    faults = [
        f"features.{name}: a group of dummies needs a name that no column has." for name in groups if name in have
    ]
    for key, name in _columns_named(description):
        earlier = derived[: derived.index(key.partition(".")[2])] if key.startswith("derived.") else []
        earlier = derived if key.startswith("policies.") else earlier
        if name in derived and name not in earlier:
            faults.append(f"{key}: {name!r} is derived, so only a derived column further down can name it.")
        else:
            faults += unknown(key, [name], [*have, *earlier, *groups], f"column of {description.data}")
    aside = {description.id: "id", description.target: "target"} | dict.fromkeys(description.ignore, "ignore")
    aside |= {name: key for key, name in _recording_columns(description).items()}
    offered = list(dict.fromkeys([*have, *derived]))
    spell = KnownSpellings(offered, fold_name)
    # A model that does not name its columns gets an audit's only if the description says that it is a feature.
    left_out = {*aside, *(set(description.audit.groups) - set(description.features))}
    taken = {spell(name) or name: name for name in expected.names} or {
        name: name for name in offered if name not in left_out and description.text in (None, name)
    }
    for name in taken:
        if name in aside:
            faults.append(f"{aside[name]}: the model takes {name!r} as a feature. Remove it here, or refit without it.")
        elif name not in offered:
            faults.append(f"data: the model takes {name!r}, which the table lacks. {suggestion(name, offered)}")
    if expected.count not in (None, len(taken)) and not description.text:
        faults.append(
            f"model: it takes {expected.count} columns by position, and the table has {len(taken)}: "
            f"{', '.join(taken)}. Name the others as `id` or `target`, or in `ignore`."
        )
    if description.text and list(taken) != [description.text]:
        faults.append(f"text: a model of texts takes that one column, and this one takes {', '.join(taken)}.")
    refuse(faults if taken else [*faults, "data: the table has no column that is a feature."])
    return taken


def _read(table: Table, name: str, description: Description, expected: Expectations, own: str) -> Column:
    """`own` is the model's name for the column."""
    cells = table.cells[name] if name in (description.id, description.target) else table.cells.pop(name)
    if name == description.text:
        return Column(as_text(cells).fillna(""), "str")
    # Arrow would hold on to the memory of the columns already read, where NumPy cannot use it.
    pa.default_memory_pool().release_unused()
    is_number = own in expected.sizes or (
        own in expected.names and own not in expected.levels and expected.is_estimator
    )
    notation = replace(table.notation, is_number=is_number, size=expected.sizes.get(own))
    return read_feature(cells, notation, description.features.get(name, UNDESCRIBED), expected.levels.get(own, []))


def _features(values: dict[str, pd.Series], groups: dict[str, FeatureDescription]) -> pd.DataFrame:
    """Build the table of features, in which a group takes the place of its first dummy."""
    owners = {dummy: name for name, group in groups.items() for dummy in group.dummies.values()}
    names = dict.fromkeys(owners.get(name, name) for name in values)
    if len(names) > MOST_FEATURES:
        raise DescriptionError(f"data: there are {len(names):,} features, and the limit is {MOST_FEATURES}.")
    features = {
        name: dummies.as_one_feature(name, groups[name], values) if name in groups else values[name] for name in names
    }
    refuse(f"data: the column {name!r} has no values at all." for name in features if features[name].isna().all())
    return pd.DataFrame(features, copy=False)


def _input(column: str, name: str, read: Column, stored: Any, expected: Expectations) -> Input:
    categories = None
    if name in expected.categorical or isinstance(stored, pd.CategoricalDtype):
        own = stored.categories.tolist() if isinstance(stored, pd.CategoricalDtype) else None
        seen = [read.spellings.get(level, level) for level in read.values.dropna().unique().tolist()]
        categories = [level for level in expected.levels.get(name) or own or sorted(seen) if pd.notna(level)]
    return Input(
        name=name,
        column=column,
        dtype=read.dtype,
        spellings=read.spellings,
        categories=categories,
        date_format=read.date_format,
    )


def _check_derived(table: Table, description: Description, inputs: Inputs, features: pd.DataFrame) -> None:
    """Refuse a formula that differs from the table's own column: it would explain decisions that were not made."""
    if not description.derived:
        return
    try:
        computed = inputs.columns(features)
    except BadExpression as error:
        raise DescriptionError(f"derived: one of {', '.join(description.derived)} fails, as {error}.") from None
    for name in description.derived.keys() & table.cells.keys():
        given = pd.to_numeric(read_column(table.cells[name], table.notation, UNDESCRIBED, []).values, errors="coerce")
        if (wrong := pd.Series(~nearly_equal(computed[name], given), features.index)).any():
            row, text = wrong.index[wrong][0], description.derived[name]
            decimals = next((at for at in range(9) if nearly_equal(computed[name].round(at), given).all()), None)
            hint = "Mend the formula" if decimals is None else f'The table rounds it: write "round({text}, {decimals})"'
            raise DescriptionError(
                f"derived.{name}: for row {row} it gives {computed[name][row]:.10g}, "
                f"but the table has {given[row]}. {hint}."
            )


def nearly_equal(computed: Any, given: Any) -> Any:
    return np.isclose(np.asarray(computed, float), np.asarray(given, float), rtol=1e-6, atol=1e-12, equal_nan=True)


def _listed(lead: str, names: set[str]) -> list[str]:
    return [f"{lead}: {', '.join(sorted(names))}."] if names else []
