"""Where mistakes gather: a rule of one or two conditions, found on half of the rows and confirmed on the others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import fisher_exact

from actions.analysis.groups import meets, some_of
from actions.analysis.rates import CHANCE
from actions.requests.request import Condition
from actions.systems.asking.explaining import SEED
from actions.systems.cases.population import SMALLEST_GROUP
from actions.systems.describing.terms import Term
from actions.systems.system import System

MOST_ROWS = 10_000
MOST_LEVELS = 12
FIRST_CONDITIONS = 12
WORTH_A_CONDITION = 1.1
"""How much more a rule must stand out for having a second one."""
CUTS = np.linspace(0.1, 0.9, 9)


@dataclass(frozen=True)
class WeakSegment:
    """Its figures are of the rows that the search did not see."""

    conditions: list[Condition]
    rows: int
    wrong: int
    other_rows: int
    other_wrong: int


def weak_segment(system: System, is_wrong: pd.Series) -> WeakSegment | None:
    """`is_wrong` is by case. None if no rule holds up."""
    is_wrong = some_of(is_wrong, MOST_ROWS)
    rows, wrong = system.cases.loc[is_wrong.index], is_wrong.to_numpy()
    searched = np.random.default_rng(SEED).permutation(len(rows)) % 2 == 0
    pool = [one for term in system.terms.values() for one in _candidates(term, rows[term.name][searched])]
    if not pool or not 0 < wrong[searched].mean() < 1:
        return None
    met = np.array([meets(system.terms[one.feature], rows[one.feature], one).to_numpy(bool) for one in pool])
    chosen = _best(met[:, searched], wrong[searched])
    inside, wrong = np.logical_and.reduce(met[chosen])[~searched], wrong[~searched]
    counts = [[int((side & wrong).sum()), int((side & ~wrong).sum())] for side in (inside, ~inside)]
    if min(map(sum, counts)) < SMALLEST_GROUP or fisher_exact(counts, "greater").pvalue > CHANCE:
        return None
    return WeakSegment([pool[at] for at in chosen], sum(counts[0]), counts[0][0], sum(counts[1]), counts[1][0])


def _candidates(term: Term, column: pd.Series) -> list[Condition]:
    if not term.numeric:
        levels = column.value_counts().index[:MOST_LEVELS].tolist()
        return [Condition(feature=term.name, operator="=", value=level) for level in levels]
    cuts = term.on_line(column).quantile(CUTS.tolist(), "nearest").dropna().tolist()
    cuts = cuts if term.whole or term.described.date else [float(f"{cut:.3g}") for cut in cuts]
    return [Condition(feature=term.name, operator=side, value=cut) for cut in sorted({*cuts}) for side in ("<=", ">")]


def _best(met: np.ndarray, wrong: np.ndarray) -> list[int]:
    singles = _standing_out(met, wrong)
    firsts = np.argsort(-singles, kind="stable")[:FIRST_CONDITIONS]
    pairs = np.array([_standing_out(met & met[first], wrong) for first in firsts])
    first, second = np.unravel_index(pairs.argmax(), pairs.shape)
    is_worth_it = pairs.max() > WORTH_A_CONDITION * max(singles.max(), 0)
    return [int(firsts[first]), int(second)] if is_worth_it else [int(firsts[0])]


def _standing_out(met: np.ndarray, wrong: np.ndarray) -> np.ndarray:
    """For each rule, its excess of mistakes in standard errors, but for a common factor."""
    size = met.sum(axis=1)
    excess = (met & wrong).sum(axis=1) - size * wrong.mean()
    return np.where(size >= 1.5 * SMALLEST_GROUP, excess / np.sqrt(size * (1 - size / len(wrong)) + 1), 0)
