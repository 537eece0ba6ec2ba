"""Which values of one number would get the same decision as a given one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from actions.systems.system import System
from explain_engine import shared

MOST_MARKS = 1000


def same_decision_between(system: System, point: Mapping[str, Any], name: str) -> tuple[float | None, float | None]:
    """Give the ends of the unbroken stretch around the point's value, or None where the feature's range ends first."""
    term, own = system.terms[name], point[name]
    low, high = term.described.range or term.span or (own, own)
    step = term.step or 1
    marks = np.unique(np.round(np.linspace(min(low, own), max(high, own), MOST_MARKS) / step)) * step
    marks = np.unique(
        [own, *(mark for mark in marks.round(10).tolist() if term.is_on_line(mark) and low <= mark <= high)]
    )
    rows = system.rows([point]).loc[[0] * len(marks)].reset_index(drop=True)
    decisions, at = shared(system.model.predict)(rows.assign(**{name: marks})), int(marks.searchsorted(own))
    others = np.flatnonzero(decisions != decisions[at])
    below, above = others[others < at], others[others > at]
    return float(marks[below[-1] + 1]) if len(below) else None, float(marks[above[0] - 1]) if len(above) else None
