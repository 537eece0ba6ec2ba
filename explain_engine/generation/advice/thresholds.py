"""Finds values between the marks of a grid: the nearest that is accepted, and any that meets a narrow target."""

from dataclasses import dataclass

import numpy as np

from explain_engine.features.feature import Floats, Mask, differs
from explain_engine.generation.advice.moves import Moves
from explain_engine.generation.advice.typicality import Typicality
from explain_engine.model.outcome import Outcome
from explain_engine.scopes.scope import Scope

MARKS_A_ROUND = 100
MOST_ROUNDS = 8


@dataclass
class Stretch:
    """Where one row's number may still come nearer: between a value that is not accepted, and the row's own."""

    row: int
    feature: int
    rejected: float


def tighten(
    scope: Scope, moves: Moves, target: Outcome, rows: Floats, robust: Mask, stays_typical: Mask, typical: Typicality
) -> None:
    """Take each changed number back to the nearest step that is accepted, and robust if the row was. In place."""
    numbers = [j for j in moves.free if scope.schema[j].numeric and np.isfinite(moves.start[j])]
    left = [
        [Stretch(at, j, moves.start[j]) for j in numbers if row[j] != moves.start[j]] for at, row in enumerate(rows)
    ]
    for _ in range(MOST_ROUNDS):
        tried = [found for own in left if (found := _next_marks(moves, rows, own))]
        candidates = np.vstack([rows[:0], *(block for _, block in tried)])
        if not tried or scope.budget.left < 2 * len(candidates):
            return
        met, beyond = np.split(target.met(scope.decide(np.vstack([candidates, moves.further(candidates)]))), 2)
        met &= moves.permitted(candidates)
        ends = np.cumsum([len(block) for _, block in tried])
        owners = np.repeat([stretch.row for stretch, _ in tried], np.diff(ends, prepend=0))
        met &= beyond | ~robust[owners]
        doubted = met & stays_typical[owners]
        met[doubted] = typical(candidates[doubted])
        for (stretch, block), end in zip(tried, ends, strict=True):
            own = slice(end - len(block), end)
            good = np.flatnonzero(met[own])
            nearest = good[0] if len(good) else len(block)
            if len(good):
                rows[stretch.row], robust[stretch.row] = block[nearest], beyond[own][nearest]
            if nearest:
                stretch.rejected = block[nearest - 1, stretch.feature]


def _next_marks(moves: Moves, rows: Floats, stretches: list[Stretch]) -> tuple[Stretch, Floats] | None:
    """The rows to try for the first stretch that still has a step inside it, the nearest to the point first."""
    while stretches:
        one = stretches[0]
        marks = _marks(moves, one.feature, one.rejected, rows[one.row, one.feature])
        if len(marks):
            block = np.tile(rows[one.row], (len(marks), 1))
            block[:, one.feature] = marks
            return one, block
        stretches.pop(0)
    return None


def within_gaps(scope: Scope, moves: Moves, target: Outcome, singles: Floats) -> Floats:
    """Single changes that meet a regressor's range, which it passes over between two of those that were tried."""
    found = [singles[:0]]
    for j in (j for j in moves.free if scope.schema[j].numeric):
        marks = np.append(singles[differs(singles[:, j], scope.point[j]), j], moves.start[j])
        marks = np.sort(marks[np.isfinite(marks)])
        for _ in range(MOST_ROUNDS // 2):
            if len(marks) < 2 or scope.budget.left < 4 * len(marks):
                break
            rows = np.tile(scope.point, (len(marks), 1))
            rows[:, j] = marks
            outputs = scope.decide(rows).astype(float)
            found.append(rows[target.met(outputs) & moves.permitted(rows)])
            crossings = np.flatnonzero(np.diff(outputs < (target.bounds or (0,))[0]))
            if len(found[-1]) or not len(crossings):
                break
            at = crossings[np.abs(marks[crossings] - np.nan_to_num(moves.start[j])).argmin()]
            inside = _marks(moves, j, marks[at], marks[at + 1])
            marks = np.concatenate([marks[[at]], inside, marks[[at + 1]]]) if len(inside) else inside
        if len(found[-1]) or not scope.budget.allows(0, calls=2 * MOST_ROUNDS):
            break
    return np.vstack(found)


def _marks(moves: Moves, j: int, start: float, end: float) -> Floats:
    """Allowed steps strictly between two values, from the first on."""
    count = min(MARKS_A_ROUND, 2 * int(abs(end - start) / moves.step(j)) + 2)
    marks = np.unique(moves.snap(j, np.linspace(start, end, count + 2)))
    marks = marks[(marks > min(start, end)) & (marks < max(start, end)) & moves.allows(j, marks)]
    return marks if start < end else marks[::-1]
