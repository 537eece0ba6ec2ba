"""The mistakes in a description that would otherwise only show in front of a person."""

import re
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from actions.systems.describing.description import Description
from actions.systems.describing.terms import Term, level_key
from actions.systems.errors import suggestion, unknown
from actions.systems.system import System
from explain_engine import BadExpression, Expression

ROWS_TRIED = 200


def feature_faults(terms: Mapping[str, Term], features: pd.DataFrame) -> Iterator[str]:
    for name, term in terms.items():
        described, key = term.described, f"features.{name}"
        levels = [level_key(level) for level in term.levels]
        if not term.numeric:
            for level in map(level_key, features[name].dropna().unique().tolist()):
                if level not in levels:
                    yield f"{key}.levels: the table has {level!r}, which is not listed. {suggestion(level, levels)}"
            if described.range or described.step:
                yield f"{key}: it has levels, so it takes no `range` or `step`. Use `never_advise`."
        if described.dummies:
            yield from unknown(f"{key}.levels", levels, [*described.dummies, described.baseline or ""], "dummy")
        elif described.baseline:
            yield f"{key}.baseline: only a feature with `dummies` has one."
        for own in ("never_advise", "level_labels", "level_words"):
            if term.numeric and getattr(described, own):
                yield f"{key}.{own}: the feature is a number. If its numbers are codes, list them in `levels`."
            else:
                yield from unknown(f"{key}.{own}", getattr(described, own), levels, "level")
        if len(set(described.levels)) < len(described.levels):
            yield f"{key}.levels: a level is listed twice."
        if described.change in ("up", "down") and not term.ordered:
            yield f'{key}.change: to go {described.change}, it needs `levels` in order, lowest first. Or use "any".'
        if described.protected and described.change != "never":
            yield f"{key}.change: a protected feature is never advised as a change. Remove this line."
        if not term.numeric:
            for own in (one for one in ("special", "reach", "with_time") if getattr(described, one)):
                yield f"{key}.{own}: only a number or a date can have this, and the feature has levels."
        elif described.with_time and not (term.days_a_unit and described.change in ("up", "down")):
            yield f'{key}.with_time: it needs a `unit` of days, weeks, months or years, and `change` "up" or "down".'
        if term.whole and described.step and described.step % 1:
            yield f"{key}.step: the table has only whole numbers here, so the step must be whole too."


def percentage_faults(system: System, names: Iterable[str]) -> Iterator[str]:
    """Try the other reading of each column whose "18%" was taken as 18.

    A model that was made for 0.18 finds every such number beyond all that it tells apart.
    """
    rows = system.cases.iloc[:: 1 + len(system.cases) // ROWS_TRIED]

    def matters(name: str, scale: float) -> bool:
        values = rows[name] * scale
        low, high = (system.leaning(rows.assign(**{name: end})) for end in values.quantile([0.05, 0.95]))
        return not np.allclose(low, high, rtol=0, atol=1e-6)

    for name in names:
        if not matters(name, 1) and matters(name, 0.01):
            yield (
                f"features.{name}: the model reacts to it only if 18% is read as 0.18, and not as 18. "
                "If it takes fractions, set range = [0, 1], with no `unit`. If not, remove the signs from the table."
            )


def reason_faults(description: Description, terms: Mapping[str, Term]) -> Iterator[str]:
    named = [name for one in description.reason_codes for name in one.features]
    yield from unknown("reason_codes.features", named, terms, "feature")
    for name in {name for name in named if named.count(name) > 1}:
        yield f"reason_codes.features: {name!r} is listed twice, and can be part of one reason only."


def rule_faults(description: Description, terms: Mapping[str, Term]) -> Iterator[str]:
    for at, rule in enumerate(description.rules):
        key, known = f"rules.{at}.expression", [*terms, *description.derived]
        yield from unknown(key, Expression(rule.expression).names, known, "feature")
        if Expression(_inlined(rule.expression, description.derived), longest=None).has_text:
            yield f"{key}: a rule, and a derived column in it, can have no quoted level. Use its position in `levels`."
        if rule.expression in terms:
            yield f"{key}: for one feature, set `change` under [features.{rule.expression}] instead."


def with_rules_on_features(description: Description) -> Description:
    """Rewrite each rule on a derived column as a rule on what it is made of, since the engine knows only features."""
    rules = [
        rule.model_copy(update={"expression": _inlined(rule.expression, description.derived)})
        for rule in description.rules
    ]
    return description.model_copy(update={"rules": rules})


def _inlined(text: str, derived: Mapping[str, str]) -> str:
    """Replace each derived column by its own expression, unrounded: what must not rise stays so if rounded."""

    def replaced(found: re.Match[str]) -> str:
        name = found[0].strip("`")
        return f"({_inlined(_unrounded(derived[name]), derived)})" if name in derived else found[0]

    return re.sub(r"""`[^`]+`|'[^']*'|"[^"]*"|\b[^\W\d]\w*\b(?!\s*\()""", replaced, text)


def _unrounded(formula: str) -> str:
    """Drop a `round(…, decimals)` that encloses the whole formula."""
    rounded = re.fullmatch(r"round\((.*), *\d+\)", formula.strip())
    if rounded is None:
        return formula
    try:
        Expression(rounded[1])
    except BadExpression:  # the brackets are of two calls, as in "round(a) + max(b, 2)"
        return formula
    return rounded[1]
