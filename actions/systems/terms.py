"""A system's features as people name them and read them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from actions.systems.description import Description, FeatureDescription
from explain_engine.limits.expression import Expression

SYMBOLS_BEFORE_THE_NUMBER = ("$", "£", "€")


@dataclass(frozen=True)
class Term:
    """One feature: what the description says of it, and which values the table has."""

    name: str
    described: FeatureDescription
    levels: tuple[Any, ...]
    """Empty for a number."""
    span: tuple[float, float] | None
    """The least and the greatest value of a number."""
    whole: bool = False
    """Whether a number is always a whole one."""
    may_be_missing: bool = False
    made_of: tuple[str, ...] = ()
    """For a description's rule, such as the monthly payment: the features that it is computed from."""

    @property
    def label(self) -> str:
        return self.described.label or self.name.replace("_", " ")

    @property
    def numeric(self) -> bool:
        return self.span is not None

    @property
    def ordered(self) -> bool:
        return self.numeric or bool(self.described.levels)

    @property
    def advisable(self) -> bool:
        return self.described.change != "never" and not self.described.protected

    def show(self, value: Any) -> str:
        """Word a value with the description's labels and units."""
        if pd.isna(value):
            return "not given"
        if isinstance(value, bool | np.bool_):
            return self.described.level_labels.get(str(value).lower(), "yes" if value else "no")
        if not self.numeric:
            return self.described.level_labels.get(str(value), str(value))
        return with_unit(value, self.described.unit)


def with_unit(value: float, unit: str) -> str:
    number = f"{value:,.10g}"
    scale, _, symbol = unit.rpartition(" ")
    if symbol in SYMBOLS_BEFORE_THE_NUMBER:
        return f"{symbol}{number} {scale}".strip()
    return f"{number} {unit.removesuffix('s') if value == 1 else unit}".strip()


def terms_of(description: Description, features: pd.DataFrame) -> dict[str, Term]:
    return {
        name: _term(features[name], name, description.features.get(name, FeatureDescription()))
        for name in features.columns
    }


def rule_terms(description: Description, features: pd.DataFrame) -> dict[str, Term]:
    """The quantities of the description's rules, by expression, so that a person can put limits on them too."""
    terms = {}
    for rule in description.rules:
        expression = Expression(rule.expression, longest=None)
        values = pd.Series(expression({name: features[name] for name in expression.names})).dropna()
        described = FeatureDescription(label=rule.label, words=rule.words, unit=rule.unit, change=rule.change)
        span = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
        terms[rule.expression] = Term(rule.expression, described, (), span, made_of=tuple(expression.names))
    return terms


def _term(column: pd.Series, name: str, described: FeatureDescription) -> Term:
    is_number = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    if is_number and not described.levels:
        span = float(column.min()), float(column.max())
        return Term(name, described, (), span, bool((column.dropna() % 1 == 0).all()), column.hasnans)
    seen = {str(level): level for level in column.dropna().unique().tolist()}
    order = described.levels or sorted(seen)
    if any(isinstance(level, bool) for level in seen.values()):
        seen |= {"true": True, "false": False}
    return Term(name, described, tuple(seen.get(level, level) for level in order), None, may_be_missing=column.hasnans)
