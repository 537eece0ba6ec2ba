"""Groups' rates of the favourable outcome, and the tests of whether they differ by more than chance."""

from dataclasses import dataclass
from math import comb

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import binomtest, chi2, fisher_exact, hypergeom

from actions.systems.asking.explaining import SEED
from actions.systems.cases.population import SMALLEST_GROUP

CHANCE = 0.01
"""A difference is called clear if its p-value is below this."""
LEAST_EXPECTED = 5
"""Below this count in a cell, the chi-squared distribution gives p-values that are too small."""
BATCHES, SHUFFLES_A_BATCH = 100, 100


@dataclass(frozen=True)
class Rate:
    level: str
    size: int
    favoured: int
    low: float
    high: float
    """These two are Wilson's 95% interval for the rate."""

    @property
    def rate(self) -> float:
        return self.favoured / self.size


@dataclass(frozen=True)
class Comparison:
    groups: list[Rate]
    """At least two: in their own order if they have one, and otherwise the lowest rate first."""
    lowest: Rate
    highest: Rate
    p_of_all: float
    """For "all groups have the same rate". It says nothing of any one pair."""
    p_of_ends: float
    """Fisher's, for the lowest and the highest alone."""
    behind: list[Rate]
    """Of more than two groups, those whose rate is clearly below that of all the others, the clearest first."""

    @property
    def p_of_ends_adjusted(self) -> float:
        """Bonferroni's correction for their being the furthest apart of all pairs."""
        return min(1.0, self.p_of_ends * comb(len(self.groups), 2))

    @property
    def rates_differ(self) -> bool:
        return self.p_of_all < CHANCE

    @property
    def ends_differ(self) -> bool:
        return self.p_of_ends_adjusted < CHANCE

    @property
    def impact_ratio(self) -> float | None:
        return self.lowest.rate / self.highest.rate if self.highest.favoured else None


def compare_rates(levels: pd.Series, favoured: pd.Series) -> Comparison | None:
    """Compare every group that is large enough to report on. None without two of them. `levels` is categorical."""
    counts = favoured.groupby(levels.array, observed=True).agg(["size", "sum"])
    groups = [
        _rate(str(level), int(size), int(got)) for level, size, got in counts.itertuples() if size >= SMALLEST_GROUP
    ]
    if len(groups) < 2:
        return None
    # Of two groups with the same rate, the larger is the better evidence.
    by_rate = sorted(groups, key=lambda one: (one.rate, -one.size, one.level))
    ends = by_rate[0], max(by_rate[1:], key=lambda one: (one.rate, one.size))
    of_ends = float(fisher_exact([[one.favoured, one.size - one.favoured] for one in ends]).pvalue)
    of_all = _p_of_all(by_rate) if len(groups) > 2 else of_ends
    return Comparison(groups if levels.cat.ordered else by_rate, *ends, of_all, of_ends, _behind(by_rate))


def _rate(level: str, size: int, favoured: int) -> Rate:
    interval = binomtest(favoured, size).proportion_ci(method="wilson")
    return Rate(level, size, favoured, float(interval.low), float(interval.high))


def _behind(groups: list[Rate]) -> list[Rate]:
    """Fisher's one-sided test of each against the rest, with Bonferroni's correction for the number of groups."""
    sizes, favoured = np.array([(one.size, one.favoured) for one in groups]).T
    p_values = hypergeom.cdf(favoured, sizes.sum(), favoured.sum(), sizes) * len(groups)
    return [groups[at] for at in np.argsort(p_values, kind="stable") if p_values[at] < CHANCE and len(groups) > 2]


def _p_of_all(groups: list[Rate]) -> float:
    """The chi-squared test. With small counts, its statistic is ranked among those of shuffled outcomes."""
    sizes, favoured = np.array([(one.size, one.favoured) for one in groups]).T
    rate = favoured.sum() / sizes.sum()
    if rate in (0, 1):
        return 1.0

    def statistic(counts: NDArray[np.int64]) -> NDArray[np.float64]:
        return np.asarray(((counts - sizes * rate) ** 2 / (sizes * rate * (1 - rate))).sum(axis=-1))

    seen, rng = statistic(favoured), np.random.default_rng(SEED)
    if sizes.min() * min(rate, 1 - rate) >= LEAST_EXPECTED:
        return float(chi2.sf(seen, len(groups) - 1))
    shuffled = (rng.multivariate_hypergeometric(sizes, favoured.sum(), SHUFFLES_A_BATCH) for _ in range(BATCHES))
    as_large = sum(int((statistic(counts) >= seen - 1e-9).sum()) for counts in shuffled)
    return (as_large + 1) / (BATCHES * SHUFFLES_A_BATCH + 1)
