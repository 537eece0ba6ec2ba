"""How groups of people fare, and through which features. It measures, and gives no verdict."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import binomtest, chi2_contingency

from actions.analysis.groups import some_of
from actions.systems.population import SMALLEST_GROUP
from actions.systems.system import SEED, System
from actions.systems.terms import Term, terms_of

CHANCE = 0.01
LEAST_ASSOCIATION = 0.2
MOST_LEVELS = 20
MOST_ROWS_ASSOCIATED = 10_000
ROWS_FOR_THE_GAP = 40_000
MOST_PAIRS = 4000


@dataclass(frozen=True)
class GroupRates:
    level: str
    size: int
    favoured: int
    low: float
    high: float
    """These two are Wilson's 95% interval for the favourable rate."""
    wrongly_refused: float | None
    wrongly_favoured: float | None
    """Among its unseen rows whose true outcome is the favourable one, and is not. None if those are too few."""

    @property
    def rate(self) -> float:
        return self.favoured / self.size


@dataclass(frozen=True)
class Fairness:
    column: str
    label: str
    is_a_feature: bool
    groups: list[GroupRates]
    """At least two, the lowest rate first."""
    left_out: int
    """The cases that have no value, or a rare one."""
    gap_is_clear: bool
    """Whether chance would seldom give rates so far apart."""
    proxies: dict[str, float]
    """The features that stand in for the column, by Cramér's V, the strongest first."""
    gap: dict[str, float]
    """If it is clear: by feature, its part of the gap between the highest and the lowest rate, the largest first."""

    @property
    def impact_ratio(self) -> float | None:
        return self.groups[0].rate / self.groups[-1].rate if self.groups[-1].favoured else None


def compared_columns(system: System) -> list[str]:
    return system.description.audit.groups or [name for name, term in system.terms.items() if term.described.protected]


def levels_of(system: System, column: str) -> pd.Series:
    """By case, its group in words. Missing for a blank, and for a group that is too small to report on."""
    values = (system.cases if column in system.cases else system.audited)[column]
    levels = _term(system, column).classes(values).astype(object)
    sizes = levels.value_counts()[:MOST_LEVELS]
    return levels.where(levels.isin(sizes.index[sizes >= SMALLEST_GROUP]) & values.notna())


def fairness(system: System, column: str) -> Fairness | None:
    """None if fewer than two groups are large enough."""
    levels, favoured = levels_of(system, column), system.population.favoured
    groups = sorted((_rates(system, one, levels == one) for one in levels.dropna().unique()), key=lambda one: one.rate)
    if len(groups) < 2:
        return None
    is_clear = _association(levels, favoured)[1] < CHANCE
    ends = [system.cases[levels == one.level] for one in (groups[0], groups[-1])]
    return Fairness(
        column,
        _term(system, column).label,
        column in system.terms,
        groups,
        int(levels.isna().sum()),
        is_clear,
        _proxies(system, column, some_of(levels.dropna(), MOST_ROWS_ASSOCIATED)),
        _gap_by_feature(system, ends[0], ends[1]) if is_clear and system.terms else {},
    )


def _term(system: System, column: str) -> Term:
    return system.terms.get(column) or terms_of(system.description, system.audited[[column]])[column]


def _rates(system: System, level: str, group: pd.Series) -> GroupRates:
    favoured, is_in = system.population.favoured.to_numpy(), group.to_numpy()
    size, count = int(is_in.sum()), int(favoured[is_in].sum())
    interval = binomtest(count, size).proportion_ci(method="wilson")
    is_checked = is_in[system.unseen_places]
    deserved = (system.truth.astype(str) == str(system.favourable)).to_numpy()[is_checked]
    is_wrong = favoured[system.unseen_places[is_checked]] != deserved
    errors = [float(is_wrong[side].mean()) if side.sum() >= SMALLEST_GROUP else None for side in (deserved, ~deserved)]
    return GroupRates(level, size, count, float(interval.low), float(interval.high), errors[0], errors[1])


def _proxies(system: System, column: str, levels: pd.Series) -> dict[str, float]:
    rows, found = system.cases.loc[levels.index], {}
    for name, term in system.terms.items():
        strength, chance = _association(levels, term.classes(rows[name], 8))
        if name != column and strength >= LEAST_ASSOCIATION and chance < CHANCE / len(system.terms):
            found[name] = strength
    return dict(sorted(found.items(), key=lambda one: -one[1]))


def _association(one: pd.Series, other: pd.Series) -> tuple[float, float]:
    """Cramér's V, less what chance alone gives it, and the p-value."""
    counts = pd.DataFrame({"one": one, "other": other.astype(object)}).value_counts().unstack(fill_value=0).to_numpy()
    if min(counts.shape) < 2:
        return 0, 1
    test = chi2_contingency(counts, correction=False)
    return float(np.sqrt(max(test.statistic - test.dof, 0) / counts.sum() / (min(counts.shape) - 1))), float(
        test.pvalue
    )


def _gap_by_feature(system: System, worse_off: pd.DataFrame, better_off: pd.DataFrame) -> dict[str, float]:
    """Shapley values of the decision: each of one group's rows takes a random partner's values, one at a time."""
    rng, names = np.random.default_rng(SEED), list(system.terms)
    pairs = min(MOST_PAIRS, ROWS_FOR_THE_GAP // (len(names) + 1))
    both = pd.concat([side.iloc[np.resize(rng.permutation(len(side)), pairs)] for side in (worse_off, better_off)])
    turns, steps = rng.random((len(names), pairs)).argsort(axis=0), np.arange(len(names) + 1)[:, None]
    walks = {
        name: both[name].array.take((np.arange(pairs) + pairs * (turn < steps)).ravel())
        for name, turn in zip(names, turns, strict=True)
    }
    is_favoured = (system.model.predict(pd.DataFrame(walks)) == system.favourable).reshape(-1, pairs)
    parts = np.take_along_axis(np.diff(is_favoured.astype(float), axis=0), turns, axis=0).mean(axis=1)
    return {names[at]: float(parts[at]) for at in np.argsort(-parts, kind="stable")}
