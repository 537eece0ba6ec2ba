"""A description's limits on advice, in the engine's terms."""

from collections.abc import Mapping
from dataclasses import replace

from actions.systems.description import Description
from actions.systems.terms import Term
from explain_engine import Limit


def advice_limits(description: Description, terms: Mapping[str, Term]) -> dict[str, Limit]:
    features = {name: _limit(term) for name, term in terms.items()}
    return features | {rule.expression: Limit(rule.change) for rule in description.rules}


def setback_limits(terms: Mapping[str, Term]) -> dict[str, Limit]:
    """Give the limits for a favourable case.

    What would turn it is a warning, so the same features may go either way.
    """
    return {
        name: replace(_limit(term), change="any" if term.advisable else "never", never=())
        for name, term in terms.items()
    }


def _limit(term: Term) -> Limit:
    described = term.described
    low, high = described.range or (None, None)
    never = tuple(level for level in term.levels if str(level) in described.never_advise)
    return Limit(described.change if term.advisable else "never", low, high, described.step, never)
