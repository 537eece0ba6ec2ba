"""A rule, grown one condition at a time. All the candidates for a condition are scored in one call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.random import Generator as Random
from pydantic import Field, PositiveInt

from explain_engine.conditions import Condition, satisfy
from explain_engine.feature import Feature, Floats, Mask, roundest
from explain_engine.needs.options import Options
from explain_engine.results.rule import Rule
from explain_engine.sampling.sampler import Sampler
from explain_engine.scope import Scope

MOST_CONDITIONS = 12
TIGHTENINGS = 2
CUTS = 20
FEWEST_SAMPLES_A_CANDIDATE = 40
NEARLY_AS_WIDE = 0.85
PRECISION_FLOOR = 0.75
FEWEST_ROWS = 25
"""A rule about fewer real rows than this says little, and could point at one of them."""


@dataclass(frozen=True)
class RuleSearch:
    precision: Annotated[float, Field(gt=0, le=1)] = 0.95
    samples: PositiveInt = 2000
    """For each condition."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Rule:
        pool = [one for j in scope.schema.positions(options.features) for one in _conditions_on(scope, j)]
        real = np.array([satisfy([one], scope.population, scope.schema) for one in pool], bool)
        real = real.reshape(len(pool), len(scope.population))
        fewest = min(FEWEST_ROWS, len(scope.population) // 30 + 1)
        # Under a limit of size the rule is for a reader, who is not served by one that fits a handful of people.
        must_cover = fewest if options.max_size or sampler.selects else 0

        chosen: list[Condition] = []
        covered = np.ones(len(scope.population), bool)
        most = options.max_size or MOST_CONDITIONS
        for _ in range(most + TIGHTENINGS):
            counts = (real & covered).sum(axis=1)
            open_ = [at for at, one in enumerate(pool) if counts[at] >= must_cover and len(_with(chosen, one)) <= most]
            at = self._next([pool[at] for at in open_], counts[open_], chosen, scope, sampler, options, rng)
            if at is None:
                break
            chosen = _with(chosen, pool[open_[at]])
            covered &= real[open_[at]]

        # Fresh samples, because the search has favoured whatever did well on its own by luck.
        confirmed = scope.shares_outcome(sampler.draw(scope, self.samples, rng, chosen))
        precision = float(confirmed.mean()) if len(confirmed) else 0.0
        notes = {}
        if precision < self.precision:
            notes["imprecise"] = f"The precision is below the {self.precision:g} that was sought."
        elif not chosen:
            notes["nearly_everyone"] = "Nearly everyone gets this outcome, so it needs no condition."
        if precision < PRECISION_FLOOR or covered.sum() < fewest:
            notes["rough"] = "The rule is wrong too often, or covers too few real rows, to rely on."
        quality = {"precision": precision, "coverage": float(covered.mean()), "samples": len(confirmed)}
        return Rule(conditions=tuple(chosen), outcome=scope.outcome, quality=quality, notes=notes)

    def _next(
        self,
        pool: Sequence[Condition],
        coverage: Floats,
        chosen: Sequence[Condition],
        scope: Scope,
        sampler: Sampler,
        options: Options,
        rng: Random,
    ) -> int | None:
        """The widest condition that reaches the precision, else the most precise; None if none is needed or helps."""
        rows = sampler.draw(scope, self.samples, rng, chosen)
        drawn = len(rows)
        if not pool or not drawn:
            return None
        meets = [satisfy([one], rows, scope.schema) for one in pool]
        extra = [
            sampler.draw(scope, max(0, FEWEST_SAMPLES_A_CANDIDATE - int(met.sum())), rng, [*chosen, one])
            if met.sum() < FEWEST_SAMPLES_A_CANDIDATE and not sampler.selects
            else rows[:0]
            for one, met in zip(pool, meets, strict=True)
        ]
        shares, *extra_shares = np.split(
            scope.shares_outcome(np.vstack([rows, *extra])), np.cumsum([drawn, *map(len, extra)])[:-1]
        )
        if shares.mean() >= self.precision and (not chosen or len(chosen) >= options.min_size):
            return None
        trials = [np.append(shares[met], more) for met, more in zip(meets, extra_shares, strict=True)]
        surely = _lower_bounds(trials, z=1.64)
        seen = np.array([trial.mean() if len(trial) else 0.0 for trial in trials])
        helps = (_lower_bounds(trials, z=1.0) > shares.mean()) & [_narrows(one, chosen, scope) for one in pool]
        if not helps.any():
            return None
        good = helps & (surely >= min(self.precision, 0.99))
        if not good.any() and options.max_size and len(chosen) < options.max_size - 1:
            # The most precise condition is often so narrow that no later one would leave enough rows.
            return int(np.argmax(np.where(helps, (seen - shares.mean()) * np.sqrt(coverage), -1)))
        if not good.any():
            # Those that cannot be told from the most precise, and do at least most of what it does.
            best = int(np.argmax(np.where(helps, surely, -1)))
            good = helps & (seen >= max(surely[best], seen[best] - (seen[best] - shares.mean()) / 10))
        # A little less coverage is a fair price for being right more often.
        wide = good & (coverage >= NEARLY_AS_WIDE * coverage[good].max())
        return int(np.argmax(np.where(wide, seen + 1e-9 * coverage, -1)))


def _lower_bounds(trials: Sequence[Mask], z: float) -> Floats:
    """Wilson's, so that a few lucky samples do not outrank many good ones."""
    n = np.array([max(1, len(trial)) for trial in trials])
    share = np.array([trial.sum() for trial in trials]) / n
    spread = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2))
    return np.asarray((share + z**2 / (2 * n) - spread) / (1 + z**2 / n))


def _with(chosen: Sequence[Condition], new: Condition) -> list[Condition]:
    """A condition takes the place of one that bounds the same feature from the same side."""
    return list({(one.feature.name, one.operator): one for one in (*chosen, new)}.values())


def _narrows(new: Condition, chosen: Sequence[Condition], scope: Scope) -> bool:
    """Whether it lets nobody in whom the condition that it would replace kept out."""
    column = scope.population[:, scope.schema.position(new.feature.name)]
    replaced = [one for one in chosen if (one.feature.name, one.operator) == (new.feature.name, new.operator)]
    return all(one != new and not (new.holds(column) & ~one.holds(column)).any() for one in replaced)


def _conditions_on(scope: Scope, position: int) -> list[Condition]:
    """Those that the point meets, and that somebody does not."""
    feature, column = scope.schema[position], scope.population[:, position]
    own = scope.point[position : position + 1] if scope.local else column[:0]
    codes = np.unique(np.append(column, own))
    if feature.numeric:
        cuts = _cuts(feature, column, own)
        conditions = [Condition(feature, side, cut) for cut in cuts for side in ("<=", ">")]
        conditions += [Condition.among(feature, [np.nan])] if np.isnan(codes).any() else []
    else:
        conditions = [Condition.among(feature, [code]) for code in (own if scope.local else codes)]
        if feature.ordered:
            conditions += [Condition.among(feature, side) for at in codes for side in _sides(codes, at)]
    return [one for one in dict.fromkeys(conditions) if one.holds(own).all() and not one.holds(codes).all()]


def _sides(codes: Floats, at: float) -> list[Floats]:
    return [side for side in (codes[codes <= at], codes[codes > at]) if len(side)]


def _cuts(feature: Feature, column: Floats, own: Floats) -> list[float]:
    """Round thresholds across the distribution, and one on either side of the point's own value."""
    values = np.append(column, own)
    values = values[np.isfinite(values)]
    distinct = np.unique(values)
    if len(distinct) < 2:
        return []
    shares = np.linspace(0, 1, CUTS + 1)[1:-1]
    marks = np.append(np.quantile(values, shares, method="lower"), np.quantile(distinct, shares[1::4], method="lower"))
    # A threshold may move a little, so that it reads 7,000 and not 7,127.
    slack = np.maximum(1, len(distinct) // (4 * CUTS))
    last = len(distinct) - 1
    cuts = {roundest(distinct[at], distinct[min(at + slack, last)]) for at in np.searchsorted(distinct, marks)}
    for at in np.searchsorted(distinct, own[np.isfinite(own)]):
        cuts |= {roundest(distinct[below], distinct[below + 1]) for below in (at - 1, at) if 0 <= below < last}
    return [feature.value(cut) if cut % 1 == 0 else float(cut) for cut in sorted(cuts)]
