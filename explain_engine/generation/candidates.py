"""The conditions that a rule may be made of."""

from collections.abc import Sequence

import numpy as np

from explain_engine.features.conditions import Condition, Operator
from explain_engine.features.feature import Floats, Mask, roundest
from explain_engine.features.schema import Schema
from explain_engine.scopes.scope import Scope

CUTS = 20
MOST_LEVELS = 50


def meeting(conditions: Sequence[Condition], rows: Floats, schema: Schema) -> Mask:
    """By condition and row, whether the row meets it."""
    columns = np.ascontiguousarray(rows.T)
    met = [one.holds(columns[schema.position(one.feature.name)]) for one in conditions]
    return np.array(met, bool).reshape(len(conditions), len(rows))


def conditions_on(scope: Scope, position: int) -> list[Condition]:
    """Those that the point meets, and that somebody does not."""
    feature, column = scope.schema[position], np.array(scope.reference[:, position])
    own = scope.point[position : position + 1] if scope.local else column[:0]
    codes, counts = np.unique(np.append(column, [0, 1] if scope.schema.textual else own), return_counts=True)
    if feature.numeric:
        cuts = _cuts(feature.on_line(column), feature.on_line(own))
        sides: list[tuple[Operator, float]] = [("<=", cut) for cut in cuts if not (own > cut).any()]
        sides += [(">", cut) for cut in cuts if not (own <= cut).any()]
        conditions = [Condition(feature, side, feature.threshold(cut)) for side, cut in sides]
        conditions += [Condition.among(feature, [code]) for code in feature.special if code in codes]
        conditions += [Condition.among(feature, [np.nan])] if np.isnan(codes).any() else []
    else:
        common = np.sort(codes[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
        conditions = [Condition.among(feature, [code]) for code in (own if scope.local else common)]
        if feature.ordered:
            conditions += [Condition.among(feature, side) for at in common for side in _sides(codes, at, own)]
    distinct = {(one.operator, one.value, one.missing): one for one in conditions}
    return [one for one in distinct.values() if one.holds(own).all() and not one.holds(codes).all()]


def _sides(codes: Floats, at: float, own: Floats) -> list[Floats]:
    sides = codes[codes <= at], codes[codes > at]
    return [side for side in sides if 0 < len(side) < len(codes) and all(code in side for code in own)]


def _cuts(column: Floats, own: Floats) -> list[float]:
    """Round thresholds across the distribution, and one on either side of the point's own value."""
    values = np.append(column, own)
    values = values[np.isfinite(values)]
    distinct = np.unique(values)
    if len(distinct) < 2:
        return []
    shares = np.linspace(0, 1, CUTS + 1)[1:-1]
    marks = np.append(_at(np.sort(values), shares), _at(distinct, shares[1::4]))
    # A threshold may move a little, so that it reads 7,000 and not 7,127.
    slack = np.maximum(1, len(distinct) // (4 * CUTS))
    last = len(distinct) - 1
    cuts = {roundest(distinct[at], distinct[min(at + slack, last)]) for at in set(np.searchsorted(distinct, marks))}
    for at in np.searchsorted(distinct, own[np.isfinite(own)]):
        cuts |= {roundest(distinct[below], distinct[below + 1]) for below in (at - 1, at) if 0 <= below < last}
    return sorted(map(float, cuts))


def _at(ordered: Floats, shares: Floats) -> Floats:
    return ordered[(shares * (len(ordered) - 1)).astype(np.intp)]
