"""A rule, grown one condition at a time. All the candidates for a condition are scored in one call."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator as Random

from explain_engine.features.conditions import Condition
from explain_engine.features.feature import Floats, Mask
from explain_engine.generation.candidates import conditions_on, meeting
from explain_engine.generation.generator import ANY_SCOPE, Generator, Samples, Share
from explain_engine.needs.design import Design
from explain_engine.needs.options import Options
from explain_engine.results.rule import Rule
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Scope

MOST_CONDITIONS = 12
TIGHTENINGS = 2
FEWEST_SAMPLES_A_CANDIDATE = 40
FIRST_SAMPLES = 600
SETTLED = 2.0
"""Standard errors by which a first, small sample must decide a question for no more to be drawn."""
NEARLY_AS_WIDE = 0.85
CONFIRMATION_MARGIN = 2.0
"""Standard errors above the asked precision, so that fresh samples seldom fall below it."""
ROOM = 1.2
"""Coverage that is kept in hand for each condition that must still be added."""
PRECISION_FLOOR = 0.75
FEWEST_ROWS = 25
"""A rule about fewer real rows than this says little, and could point at one of them."""


@dataclass(frozen=True, kw_only=True)
class RuleSearch(Generator):
    design = Design(
        format="rule",
        proxy="rule",
        criteria=("coverage",),
        constraints=("precision", "conditions"),
        iterative=True,
        steers=True,
        scopes=ANY_SCOPE,
        data=("table", "text"),
    )

    precision: Share = 0.95
    samples: Samples = 2000
    """The most for each condition."""

    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Rule:
        growth = Growth(scope, sampler, options, self.precision)
        samples = scope.budget.grant(self.samples, 0.25)
        for _ in range(growth.most + TIGHTENINGS):
            # What the confirmation needs is kept back.
            if not (scope.budget.allows(2 * samples, calls=2) and growth.grow(samples, rng)):
                break

        # Fresh samples, because the search has favoured whatever did well on its own by luck.
        confirmed = growth.confirmed
        if confirmed is None:
            confirmed = scope.shares_outcome(sampler.draw(scope, samples, rng, growth.chosen))
        precision = float(confirmed.mean()) if len(confirmed) else 0.0
        notes = {}
        if precision < self.precision:
            notes["imprecise"] = f"The precision is below the {self.precision:g} that was sought."
        elif not growth.chosen:
            notes["nearly_everyone"] = "Nearly everyone gets this outcome, so it needs no condition."
        if precision < PRECISION_FLOOR:
            notes["rough"] = "The rule is wrong too often to rely on."
        elif growth.covered.sum() < growth.fewest:
            notes["rough"] = "The rule covers too few real rows to say much about others."
        coverage = float(growth.covered.sum() / max(1, len(growth.covered)))
        quality = {"precision": precision, "coverage": coverage, "samples": len(confirmed)}
        return Rule(conditions=tuple(growth.chosen), outcome=scope.outcome, quality=quality, notes=notes)


class Growth:
    def __init__(self, scope: Scope, sampler: Sampler, options: Options, precision: float) -> None:
        self._scope, self._sampler, self._options, self._precision = scope, sampler, options, precision
        self._pool = [one for j in scope.schema.positions(options.features) for one in conditions_on(scope, j)]
        self._real = meeting(self._pool, scope.reference, scope.schema)
        self._taken: dict[tuple[str, str], int] = {}
        """A condition takes the place of one that bounds the same feature from the same side."""
        self.covered = np.ones(len(scope.reference), bool)
        self.confirmed: Mask | None = None
        """Which samples got the outcome, of some that were drawn after the last condition and settled the matter."""
        # A rule of a given size is one of several that are compared, so its figures need all the samples.
        # Real rows have their outcomes already, so nothing is saved by leaving some out.
        is_sized = bool(options.max_size) or options.min_size > 1
        self._stops_early = not (is_sized or sampler.traits.selects)
        self.most = options.max_size or MOST_CONDITIONS
        # A rule about the variants of one text makes no claim about other people's.
        about_others = sampler.traits.selects or not scope.schema.textual
        self.fewest = min(FEWEST_ROWS, len(scope.reference) // 30 + 1) if about_others else 0

    @property
    def chosen(self) -> list[Condition]:
        return [self._pool[at] for at in self._taken.values()]

    def grow(self, samples: int, rng: Random) -> bool:
        """Add a condition, unless none is needed or helps."""
        coverage = np.count_nonzero(self._real & self.covered, axis=1)
        # Under a limit of size the rule is for a reader, who is not served by one that fits a handful of people.
        must_cover = self.fewest if self._options.max_size or self._sampler.traits.selects else 0
        owed = max(0, self._options.min_size - len(self._taken) - 1)
        open_ = [int(at) for at in np.flatnonzero(coverage >= must_cover * ROOM**owed) if self._fits(int(at))]
        rows = self._sampler.draw(self._scope, samples, rng, self.chosen)
        if not open_ or not len(rows):
            return False
        if self._stops_early and len(rows) > 2 * FIRST_SAMPLES:
            first = rows[rng.choice(len(rows), FIRST_SAMPLES, replace=False)]
            if self._settle(first, open_):
                return self.confirmed is None
        now, hits, trials = self._try([self._pool[at] for at in open_], rows, rng)
        margin = CONFIRMATION_MARGIN * np.sqrt(now * (1 - now) / len(rows)) if self._taken else 0
        if now - margin >= self._precision and (not self._taken or len(self._taken) >= self._options.min_size):
            return False
        best = self._best(now, hits, trials, coverage[open_] + 0.5)
        if best is not None:
            self._take(open_[best])
        return best is not None

    def _settle(self, rows: Floats, open_: list[int]) -> bool:
        """Confirm the rule, or take each condition that these few rows leave no doubt about. False for neither."""
        shares = self._scope.shares_outcome(rows)
        if self._is_precise(shares):
            self.confirmed = shares
            return True
        meets, before = meeting([self._pool[at] for at in open_], rows, self._scope.schema), dict(self._taken)
        while len(shares) >= FIRST_SAMPLES / 8 and not self._is_precise(shares):
            hits, trials = np.count_nonzero(meets & shares, axis=1), np.maximum(1, np.count_nonzero(meets, axis=1))
            # With no hits, rounding can leave a bound just above zero.
            sure = (hits > 0) & (_lower_bounds(hits, trials, SETTLED) > shares.mean()) & [*map(self._fits, open_)]
            coverage = np.count_nonzero(self._real[open_] & self.covered, axis=1) + 0.5
            best = self._best(float(shares.mean()), hits * sure, trials, coverage)
            if best is None or not sure[best]:
                break
            self._take(open_[best])
            shares, meets = shares[meets[best]], meets[:, meets[best]]
        return self._taken != before

    def _is_precise(self, shares: Mask) -> bool:
        return bool(_lower_bounds(np.array(shares.sum()), np.array(len(shares)), SETTLED) >= self._precision)

    def _take(self, at: int) -> None:
        self._taken[self._pool[at].feature.name, self._pool[at].operator] = at
        self.covered &= self._real[at]

    def _fits(self, at: int) -> bool:
        """Whether there is room for it, or it lets nobody in whom the condition that it would replace kept out."""
        replaced = self._taken.get((self._pool[at].feature.name, self._pool[at].operator))
        if replaced is None:
            return len(self._taken) < self.most
        if 1 < self._options.min_size > len(self._taken):
            # Tightening would use up the coverage that the conditions still owed need.
            return False
        return replaced != at and not (self._real[at] & ~self._real[replaced]).any()

    def _try(self, pool: Sequence[Condition], rows: Floats, rng: Random) -> tuple[float, Floats, Floats]:
        """The precision so far, and for each candidate how many samples got the outcome, of how many that met it."""
        scope = self._scope
        meets = meeting(pool, rows, scope.schema)
        trials = np.count_nonzero(meets, axis=1)
        lacking = np.maximum(0, FEWEST_SAMPLES_A_CANDIDATE - trials) * (not self._sampler.traits.selects)
        if not scope.local:
            lacking *= trials > 0
        if not scope.budget.allows(2 * len(rows) + int(lacking.sum()), calls=2):
            lacking *= 0
        # A candidate that few samples meet gets more, made from the others by giving them a value that passes.
        owner = np.repeat(np.arange(len(pool)), lacking)
        extra = rows[rng.integers(len(rows), size=len(owner))]
        for at in np.flatnonzero(lacking).tolist():
            j = scope.schema.position(pool[at].feature.name)
            passing = rows[meets[at], j] if trials[at] else scope.point[j : j + 1]
            extra[owner == at, j] = np.resize(passing, lacking[at])
        shares, extra_shares = np.split(scope.shares_outcome(np.vstack([rows, extra])), [len(rows)])
        hits = np.count_nonzero(meets & shares, axis=1) + np.bincount(owner, extra_shares, len(pool))
        return float(shares.mean()), hits, np.maximum(1, trials + lacking)

    def _best(self, now: float, hits: Floats, trials: Floats, coverage: Floats) -> int | None:
        """The widest candidate that reaches the precision, else the most precise."""
        seen, surely = hits / trials, _lower_bounds(hits, trials, z=1.64)
        helps = _lower_bounds(hits, trials, z=1.0) > now
        if not helps.any():
            return None
        good: Mask = helps & (surely >= min(self._precision, 0.99))
        if not good.any() and self._options.max_size and len(self._taken) < self._options.max_size - 1:
            # The most precise condition is often so narrow that no later one would leave enough rows. The more
            # conditions are still to come, the more coverage counts.
            thrift = 1 - 1 / (self.most - len(self._taken))
            return int(np.argmax(np.where(helps, (seen - now) * coverage**thrift, -1)))
        if not good.any():
            # Those that cannot be told from the most precise, and do at least most of what it does.
            best = int(np.argmax(np.where(helps, surely, -1)))
            good = helps & (seen >= max(surely[best], seen[best] - (seen[best] - now) / 10))
        # A little less coverage is a fair price for being right more often.
        wide = good & (coverage >= NEARLY_AS_WIDE * coverage[good].max())
        return int(np.argmax(np.where(wide, seen + 1e-9 * coverage, -1)))


def _lower_bounds(hits: Floats, trials: Floats, z: float) -> Floats:
    """Wilson's, so that a few lucky samples do not outrank many good ones."""
    share = hits / trials
    spread = z * np.sqrt(share * (1 - share) / trials + z**2 / (4 * trials**2))
    return np.asarray((share + z**2 / (2 * trials) - spread) / (1 + z**2 / trials))
