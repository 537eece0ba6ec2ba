"""How far beyond its point an explanation holds, measured on the nearest real rows."""

from dataclasses import replace

from explain_engine.results.explanation import Explanation
from explain_engine.scopes.scope import Scope

NEAREST = {2: 10, 3: 50}
SHARE = 0.9


def with_generality(explanation: Explanation, scope: Scope) -> Explanation:
    if not scope.local:
        return explanation
    generality, holds = 1, None
    if not explanation.empty and len(scope.population):
        holds = explanation.holds(scope.nearest(NEAREST[3]), scope)
        if holds[: NEAREST[2]].mean() >= SHARE:
            generality = 3 if holds.mean() >= SHARE else 2
    measured = {"generality": generality, "holds_nearby": 0.0 if holds is None else float(holds.mean())}
    return replace(explanation, quality={**explanation.quality, **measured})
