"""The engine as one view of a system asks it, with that view's own cache of answers."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from actions.systems.asking.answer_cache import CACHE_SIZE, CachingExplainer
from actions.systems.asking.decider import Decider
from actions.systems.cases.case_table import CaseTable
from actions.systems.describing.description import Description
from explain_engine import PAPERS_TABLE, Direction, Explainer, Table, cached_property

SEED = 0


class Explaining:
    def __init__(
        self, explainer_of: Callable[[Any], Explainer], table: CaseTable, decider: Decider, requirements: Path | None
    ) -> None:
        self._explainer_of, self._table, self._decider, self._requirements = explainer_of, table, decider, requirements
        explainer = explainer_of(decider.explained)
        self.explainer = CachingExplainer(explainer)
        self._directions = lru_cache(CACHE_SIZE)(lambda values, names: explainer.directions(dict(values), names))
        self.quantity = explainer.quantity
        """Computes a rule's expression for one case's values."""

    @classmethod
    def of(
        cls, description: Description, table: CaseTable, decider: Decider, requirements: Path | None
    ) -> "Explaining":
        """`requirements` replaces IBEX's Table 1."""
        terms = table.population.terms
        levels = {name: term.levels for name, term in terms.items() if term.described.levels}
        # The adapter has made each group of dummies one feature already.
        given: dict[str, Any] = {"levels": levels, "groups": {}, "table": requirements, "text": description.text}
        given["special"] = {name: list(term.described.codes) for name, term in terms.items() if term.numeric}
        given |= {"grades": decider.grades, "prefer_exact": True, "favourable": decider.favourable}
        if description.priced:  # whose weights must stay in its own unit, also behind a link function
            side = description.outcomes[decider.favourable]
            given |= {"better": description.prediction.better, "favourable": (side.at_least, side.below)}
            given["prefer_exact"] = False
        explainer_of = partial(Explainer, data=table.cases, seed=SEED, **given)
        return cls(explainer_of, table, decider, requirements)

    def directions(self, point: Mapping[str, Any], names: Sequence[str]) -> dict[str, Direction]:
        """Those features are left out that are no amounts here, or of which the model shows nothing."""
        amounts = tuple(sorted(name for name in names if self._table.population.terms[name].is_on_line(point[name])))
        return dict(self._directions(tuple(point.items()), amounts)) if amounts else {}

    def over(self, decider: Decider) -> "Explaining":
        return Explaining(self._explainer_of, self._table, decider, self._requirements)

    def masked(self, table: CaseTable) -> "Explaining":
        """Its reasons are those of the whole system, since a weight names nobody. `table` is the masked one."""
        whole = self._explainer_of
        unnamed = [name for name, term in table.population.terms.items() if not (term.numeric or term.levels)]
        return Explaining(
            lambda model: whole(model).masked(table.cases, unnamed), table, self._decider, self._requirements
        )

    @cached_property
    def requirements_table(self) -> Table:
        """IBEX's Table 1, or the operator's replacement."""
        return Table.read(self._requirements or PAPERS_TABLE)
